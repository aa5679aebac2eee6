#pragma once

#include <QLineEdit>

#include "common/widgets.hpp"
#include "story/moment.hpp"

namespace locklab::ui {

/// Where a teacher writes the words for the step at the cursor.
class NarrationBar : public QWidget {
  Q_OBJECT

 public:
  NarrationBar();

  void present(const Moment& moment, const QString& words);

 signals:
  void written(const QString& words);
  void nextRequested();
  void saveRequested();
  void closeRequested();

 private:
  QLabel* caption_ = makeLabel("strong");
  QLineEdit* words_ = new QLineEdit;
};

}  // namespace locklab::ui
