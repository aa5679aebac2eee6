#include "step_page/narration_bar.hpp"

namespace locklab::ui {

NarrationBar::NarrationBar() {
  // In any script, that fits on one line of a lesson's file.
  constexpr int mostCharacters = 3000;
  words_->setObjectName("narration");
  words_->setMaxLength(mostCharacters);
  words_->setPlaceholderText(
      tr("Write what your students should read here. Enter goes to the next step."));
  QPushButton* save = makeButton("saveNarrated", tr("Save the lesson…"), "small");
  QPushButton* close = makeButton("closeNarration", tr("Close"), "small");
  holding(this, row({caption_, {words_, 1}, save, close}, 6));
  setFocusProxy(words_);
  connect(words_, &QLineEdit::textEdited, this, &NarrationBar::written);
  connect(words_, &QLineEdit::returnPressed, this, &NarrationBar::nextRequested);
  connect(save, &QPushButton::clicked, this, &NarrationBar::saveRequested);
  connect(close, &QPushButton::clicked, this, &NarrationBar::closeRequested);
}

void NarrationBar::present(const Moment& moment, const QString& words) {
  caption_->setText(tr("Narration of step %1").arg(moment.position));
  if (moment.position == 0) caption_->setText(tr("Opening question"));
  if (moment.position > 0 && moment.scene.over) caption_->setText(tr("What to conclude"));
  words_->setAccessibleName(caption_->text());
  if (words_->text() != words) words_->setText(words);
}

}  // namespace locklab::ui
