#include <QScopedValueRollback>

#include "shell/dialogs.hpp"
#include "shell/main_window.hpp"
#include "shell/welcome.hpp"

namespace locklab::ui {

// The part of MainWindow that goes from lesson to lesson.

void MainWindow::resume() {
  const std::string stop = guide_.recall();
  if (!stop.starts_with(CoursePlan::matrixStop)) {
    openLesson(qt(stop.empty() ? openingLesson() : stop));
  } else {
    openLesson(qt(openingLesson()));
    openStop(stop);
  }
  if (stop.empty()) showWelcome(*this);
}

void MainWindow::startCourse(std::optional<std::size_t> plan) {
  guide_.choose(plan);
  if (plan) {
    openStop(guide_.stopAt(0));
  } else {
    arriveAt({});
    showPage(page());
  }
}

void MainWindow::arriveAt(const std::string& stop) {
  guide_.arriveAt(stop);
  workspace_.onCourse = guide_.isOnCourse();
}

void MainWindow::openStop(const std::string& stop) {
  if (stop.starts_with(CoursePlan::matrixStop)) {
    view().stop();
    arriveAt(stop);
    matrix_->chooseHalf(stop == CoursePlan::matrixStop ? Failing::workers : Failing::servers);
    showPage(Page::matrix);
    return;
  }
  Scenario lesson = findScenario(stop);
  const Page natural = lesson.mode == Mode::live ? Page::live : Page::step;
  openOn(natural, std::move(lesson));
}

void MainWindow::openLesson(const QString& name, const std::filesystem::path& folder) {
  try {
    openScenario(findScenario(name.toStdString(), folder));
  } catch (const InputError& error) {
    emit files_.failed(tr("That lesson could not be opened."), qt(error.what()));
  }
}

void MainWindow::openNeighbour(int direction) {
  if (!guide_.isOnCourse()) {
    if (const QString name = sidebar_->neighbour(direction); !name.isEmpty()) openLesson(name);
  } else if (const std::string stop = guide_.stopAt(direction); !stop.empty()) {
    openStop(stop);
  } else if (direction > 0) {
    showMessage(this, tr("That is the end of the course."),
                tr("Help → Courses and terms has the others."));
  }
}

void MainWindow::backToPreviousLesson() {
  if (guide_.stopAt(-1).empty()) return;
  openNeighbour(-1);
  if (page() == Page::step) step_->openAtEnd();
}

void MainWindow::openScenario(Scenario scenario) {
  Page natural = scenario.mode == Mode::live ? Page::live : Page::step;
  if (!scenario.challenge && (page() == Page::compare || page() == Page::check)) natural = page();
  openOn(natural, std::move(scenario));
}

void MainWindow::openOn(Page page, Scenario scenario) {
  const QScopedValueRollback guard(switching_, true);
  if (view().followsDesk()) view().stop();
  arriveAt(scenario.folder.empty() ? scenario.name : "");
  workspace_.setScenario(std::move(scenario));
  showPage(page);
}

}  // namespace locklab::ui
