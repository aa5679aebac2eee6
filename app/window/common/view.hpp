#pragma once

#include <QWidget>

#include "common/banner.hpp"
#include "common/playhead.hpp"
#include "export/handout.hpp"

namespace locklab::ui {

class TimelineView;

/// One of the window's pages.
class View : public QWidget {
  Q_OBJECT

 public:
  explicit View(Workspace& workspace)
      : workspace_(&workspace), banner_(new Banner(workspace.look)) {}

  /// Its buttons at the right of the top bar. Asked for once.
  virtual QWidget* makeControls() = 0;
  /// Called when it is, or comes to be, in front while the workspace has a scenario that is new to
  /// it.
  virtual void showScenario() = 0;
  /// False for one with settings of its own, which is then shown each time that it comes to the
  /// front.
  virtual bool followsDesk() const { return true; }
  virtual bool isBusy() const = 0;
  /// Why it has nothing to show, if Redis or the input failed it.
  QString failure() const { return banner_->failure(); }
  /// What Ctrl+Return starts, and Escape stops.
  virtual void start() {}
  virtual void stop() {}

  virtual Playhead* playhead() { return nullptr; }
  /// What a clicker's forward button does.
  virtual void next() {
    if (Playhead* cursor = playhead()) cursor->next();
  }
  void back() {
    if (Playhead* cursor = playhead()) {
      cursor->back();
    } else if (workspace_->onCourse) {
      emit workspace_->previousLessonRequested();
    }
  }
  virtual void goToNextViolation() {}
  /// What can be saved and exported.
  virtual std::shared_ptr<const Run> finishedRun() const { return nullptr; }
  virtual std::vector<TimelineView*> timelines() const { return {}; }
  /// Makes a file's bytes, on any thread.
  using Writer = std::function<std::string()>;
  /// Empty if there is nothing to hand out yet.
  virtual Writer handout() const { return handoutOfRun({}); }

 protected:
  Writer handoutOfRun(Scenario words) const {
    const auto run = finishedRun();
    return run ? [run, told = std::move(words)] { return runHandout(run, told); } : Writer{};
  }

  /// Says why a job failed, and offers to start it again.
  void presentFailure(const QString& headline, const QString& why) {
    banner_->fail(headline, why, {{"retry", tr("Try again"), [this] { start(); }}});
  }

  Workspace* workspace_;
  Banner* banner_;
};

}  // namespace locklab::ui
