#include "formats/lock_file.hpp"
#include "shell/dialogs.hpp"
#include "shell/main_window.hpp"

namespace locklab::ui {

// The part of MainWindow that looks after the one lock editor. Step, "Your lock" and Homework take
// turns to show it, so its text, its undo history and its unsaved state are the same on each.

void MainWindow::placeEditor() {
  QLayout* place = editorHome_;
  QString hint = tr("✓ The file has no errors. Ctrl+Return checks it.");
  if (page() == Page::homework) place = &homework_->editorPlace();
  if (page() == Page::step && step_->isEditingLock()) {
    place = &step_->editorPlace();
    hint = tr("✓ The lesson plays on this text as you type.");
  }
  if (place->indexOf(&editor()) < 0) place->addWidget(&editor());
  editor().setAllIsWell(hint);
  fitToWidth();
}

void MainWindow::loadLock(const QString& text) {
  // The text that is there already must not be set aside, nor pass for saved.
  const bool staysUnsaved = editor().isModified() && editor().text() == text;
  if (staysUnsaved) editor().setSaved();
  ownLock_->openLock(text);
  if (staysUnsaved) editor().setModified();
}

void MainWindow::editLock() {
  showPage(Page::step);
  Scenario lesson = step_->scenarioToSave();
  const std::optional<std::string> text = lockFileOf(*lesson.settings.lock);
  if (!text || !lesson.settings.workload->version.usesLock) {
    showMessage(this, tr("This lock cannot be edited."), whyNotEditable(lesson.settings));
    return;
  }
  const int position = step_->playhead()->position();
  loadLock(qt(*text).remove(QChar::ByteOrderMark));
  const LockKindPtr lock = editor().lockIfValid();
  if (!lock) return;
  lesson.adapt();
  lesson.settings.lock = lock;
  step_->setEditingLock(true);
  workspace_.setScenario(std::move(lesson));
  step_->openAt(position);
  editor().setFocus();
}

void MainWindow::openAssignment(const Assignment& assignment, const QString& source) {
  // Coming back to an assignment must not throw away the work on it.
  if (source != homework_->source()) loadLock(qt(assignment.start));
  homework_->open(assignment, source);
  showPage(Page::homework);
}

bool MainWindow::isOnLockText() const {
  return page() == Page::editor || page() == Page::homework || editor().hasFocus();
}

}  // namespace locklab::ui
