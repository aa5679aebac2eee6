#include <QScopedValueRollback>

#include "shell/dialogs.hpp"
#include "shell/main_window.hpp"
#include "shell/welcome.hpp"

namespace locklab::ui {

// The part of MainWindow that goes from lesson to lesson.

std::string MainWindow::stopOf(const Scenario& lesson) {
  if (lesson.folder.empty()) return lesson.name;
  return (lesson.folder / (lesson.name + ".toml")).lexically_normal();
}

void MainWindow::resume() {
  const std::string stop = guide_.recall();
  if (const auto& course = guide_.adopted()) sidebar_->showCourse(*course);
  if (stop.empty() || CoursePlan::isMatrix(stop)) openLesson(qt(openingLesson()));
  if (stop.empty()) {
    showWelcome(*this);
  } else {
    openStop(stop);
  }
}

void MainWindow::openCourse(const Course& course) {
  guide_.adopt(course);
  sidebar_->showCourse(course);
  // The pages need a scenario, though the course may begin with the matrix.
  if (workspace_.scenario().name.empty() && CoursePlan::isMatrix(course.stops.front()))
    openLesson(qt(openingLesson()));
  openPlace(0);
}

void MainWindow::openPlace(int place) {
  guide_.moveTo(place);
  openStop(guide_.stopAt(0));
}

void MainWindow::openPlaceOfAdopted(int place) {
  if (const auto& course = guide_.adopted()) guide_.adopt(*course);
  openPlace(place);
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
  if (CoursePlan::isMatrix(stop)) {
    view().stop();
    arriveAt(stop);
    matrix_->chooseHalf(stop == CoursePlan::matrixStop ? Failing::workers : Failing::servers);
    showPage(Page::matrix);
    return;
  }
  try {
    Scenario lesson = findScenario(stop);
    const Page natural = lesson.mode == Mode::live ? Page::live : Page::step;
    openOn(natural, std::move(lesson), stop);
  } catch (const InputError& error) {
    emit files_.failed(tr("That lesson could not be opened."), qt(error.what()));
  }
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
  } else if (!guide_.stopAt(direction).empty()) {
    openPlace(guide_.place() + direction);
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
  const std::string stop = stopOf(scenario);
  openOn(natural, std::move(scenario), stop);
}

void MainWindow::openOn(Page page, Scenario scenario, const std::string& stop) {
  const QScopedValueRollback guard(switching_, true);
  if (view().followsDesk()) view().stop();
  arriveAt(stop);
  workspace_.setScenario(std::move(scenario));
  showPage(page);
}

}  // namespace locklab::ui
