#pragma once

#include "check_page/lock_editor.hpp"
#include "common/jobs.hpp"
#include "common/start_stop.hpp"
#include "homework/grader.hpp"

namespace locklab::ui {

/// An assignment as a student sees it: the goal, the lock editor, and which checks the text passes.
class HomeworkView : public View {
  Q_OBJECT

 public:
  HomeworkView(Workspace& workspace, LockEditor& editor);

  QWidget* makeControls() override { return controls_; }
  void showScenario() override {}
  bool followsDesk() const override { return false; }
  bool isBusy() const override { return jobs_.isBusy(); }
  void start() override;
  void stop() override { invite(); }
  std::shared_ptr<const Run> finishedRun() const override;

  /// `source` is its name or its path. The editor's text is left alone.
  void open(const Assignment& assignment, const QString& source);
  /// Empty until an assignment has been opened.
  const QString& source() const { return source_; }
  void takeOver(const HomeworkView& old);
  QLayout& editorPlace() const { return *editorPlace_; }

 signals:
  void restartRequested(const QString& text);

 private:
  void invite();
  void adopt(Grade grade);
  void say(Tone tone, const QString& headline);
  void presentChecks();
  QWidget* makeCard(const CheckGrade& shown);

  Assignment assignment_;
  QString source_;
  Grade grade_;
  LockEditor* editor_;
  QBoxLayout* editorPlace_ = column({});
  QScrollArea* checks_ = makeScrolling(new QWidget);
  StartStop* controls_ = new StartStop(*this, checks_, tr("Run the checks"), tr("Cancel"));
  Grader grader_;  ///< Touched on the jobs' thread alone.
  Jobs jobs_;
};

}  // namespace locklab::ui
