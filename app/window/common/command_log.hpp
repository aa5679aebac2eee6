#pragma once

#include <QLineEdit>

#include "common/text_table.hpp"
#include "judge/run.hpp"

namespace locklab::ui {

/// The commands and faults around the cursor, filtered by what is typed.
class CommandLog : public QWidget {
  Q_OBJECT

 public:
  explicit CommandLog(const Look& look);

  /// Marks the last line among the run's first `eventCount` events.
  void follow(const std::shared_ptr<const Run>& run, std::size_t eventCount);

 signals:
  void eventChosen(std::size_t index);

 protected:
  void showEvent(QShowEvent* event) override;

 private:
  void rebuild();
  void markCursor();
  TableCell cellAt(int row, int column) const;

  const Look* look_;
  QLineEdit* filter_ = new QLineEdit;
  TextTable* table_;
  std::shared_ptr<const Run> run_;
  std::size_t cursor_ = 0;
  std::size_t first_ = 0;
  std::size_t end_ = 0;
  std::vector<std::size_t> rows_;
};

}  // namespace locklab::ui
