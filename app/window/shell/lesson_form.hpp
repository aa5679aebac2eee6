#pragma once

#include <QCheckBox>
#include <QCoreApplication>
#include <QLineEdit>

#include "step/scenario.hpp"

namespace locklab::ui {

/// A lesson's own words, and a tick for each text that is under review.
class LessonForm : public QWidget {
  Q_DECLARE_TR_FUNCTIONS(LessonForm)

 public:
  explicit LessonForm(Scenario draft);

  /// What is ticked goes back to its place, what is emptied is removed, and the rest stays under
  /// review. Throws InputError.
  Scenario lesson() const;

 private:
  struct Row {
    QLineEdit* text;
    QCheckBox* stillTrue;
  };

  QWidget* makeReview();
  QString captionOf(const Unreviewed& words) const;

  Scenario draft_;
  std::vector<std::pair<std::string Scenario::*, QLineEdit*>> fields_;
  std::vector<Row> rows_;  ///< One for each text of the draft's review.
};

}  // namespace locklab::ui
