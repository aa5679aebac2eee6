#include "shell/window_keeper.hpp"

#include <QSettings>

#include "base/language.hpp"

namespace locklab::ui {
namespace {

constexpr auto languageKey = "language";

}  // namespace

WindowKeeper::WindowKeeper(const ServerProgram& program) : window_(makeWindow(program)) {}

std::string WindowKeeper::rememberedLanguage() {
  const std::string tag = QSettings().value(languageKey).toString().toStdString();
  return std::ranges::count(languageTags(), tag) > 0 ? tag : "";
}

std::unique_ptr<MainWindow> WindowKeeper::makeWindow(const ServerProgram& program) const {
  auto made = std::make_unique<MainWindow>(program);
  // Queued, as the menu that asks goes with its window.
  connect(made.get(), &MainWindow::languageChosen, this, &WindowKeeper::changeLanguage,
          Qt::QueuedConnection);
  return made;
}

void WindowKeeper::changeLanguage(const QString& tag) {
  QSettings().setValue(languageKey, tag);
  if (tag == qt(currentLanguage())) return;
  setLanguage(tag.toStdString());
  translator_.followLanguage();
  const std::unique_ptr<MainWindow> old =
      std::exchange(window_, makeWindow(window_->workspace().program));
  window_->setGeometry(old->geometry());
  window_->setWindowState(old->windowState());
  window_->show();
  window_->takeOver(*old);
  emit replaced();
}

void MainWindow::takeOver(MainWindow& old) {
  const Look& oldLook = old.workspace_.look;
  Look& look = workspace_.look;
  look.setDark(oldLook.isDark());
  look.setScale(oldLook.scale());
  look.setPresenting(oldLook.isPresenting());
  look.setRevealsFuture(oldLook.revealsFuture());
  look.setLanguage(oldLook.language());
  guide_.takeOver(old.guide_);
  if (const auto& course = guide_.adopted()) sidebar_->showCourse(*course);
  for (const LockKindPtr& lock : old.workspace_.locks()) workspace_.addLock(lock);
  homework_->takeOver(*old.homework_);
  if (old.editor().text() != editor().text()) loadLock(old.editor().text());
  if (old.editor().isModified()) editor().setModified();
  takeOverLesson(old);
  if (old.guide_.isOnCourse() && CoursePlan::isMatrix(old.guide_.stopAt(0)))
    openPlace(old.guide_.place());
  step_->setEditingLock(old.step_->isEditingLock());
  showPage(old.page());
}

void MainWindow::takeOverLesson(MainWindow& old) {
  Scenario lesson = old.workspace_.scenario();
  const std::string stop = stopOf(lesson);
  const bool isBuiltIn = std::ranges::count(coursePlans().back().stops, stop) > 0;
  if (isBuiltIn && !lesson.adapted && lesson.review.empty()) lesson = findScenario(stop);
  const bool stepShowsIt = old.current_[static_cast<std::size_t>(Page::step)];
  const bool isUnsaved = stepShowsIt && old.step_->showsUnsavedWork();
  if (stepShowsIt) lesson = old.step_->withMovesMadeByHand(std::move(lesson));
  if (isUnsaved) old.step_->setSaved(old.step_->finishedRun());
  unsaved_.takeOver(old.unsaved_);
  openOn(Page::step, std::move(lesson), stop);
  if (stepShowsIt) step_->openAt(old.step_->playhead()->position());
  if (isUnsaved) step_->setBroughtBack();
}

}  // namespace locklab::ui
