#pragma once

#include <QComboBox>

#include "chart/data_panel.hpp"
#include "chart/timeline_view.hpp"
#include "common/command_log.hpp"
#include "common/verdict_panel.hpp"
#include "common/view.hpp"
#include "servers/server_picture.hpp"
#include "step_page/branches.hpp"
#include "step_page/challenge_judge.hpp"
#include "step_page/narration_bar.hpp"
#include "step_page/redis_panel.hpp"
#include "step_page/worker_deck.hpp"

namespace locklab::ui {

/// Goes through a run move by move, and lets the user take it elsewhere.
class StepView : public View {
  Q_OBJECT

 public:
  explicit StepView(Workspace& workspace);

  QWidget* makeControls() override { return makeTransport(playhead_); }
  void showScenario() override;
  bool isBusy() const override {
    return branches_.isBusy() || challengeJudge_.isBusy() || !queued_.empty();
  }
  void stop() override {
    if (!moment_) branches_.stop();
  }
  Playhead* playhead() override { return &playhead_; }
  void goToNextViolation() override;
  std::shared_ptr<const Run> finishedRun() const override { return branches_.run(); }
  std::vector<TimelineView*> timelines() const override;
  Writer handout() const override;

  /// In place of the workspace's scenario: a counterexample, or a trace.
  void showRun(std::shared_ptr<const Run> run);
  /// Does nothing if the move is not allowed at the cursor.
  void act(const Move& move);
  void advanceClock();
  /// The scenario that is being opened starts with the cursor there, or as near as it has steps.
  void openAt(int position) { opensAt_ = position; }
  void openAtEnd() { openAt(std::numeric_limits<int>::max()); }
  void toggleNarration();
  /// Whether it has room for the lock editor beside the run.
  bool isEditingLock() const { return !editorPanel_->isHidden(); }
  void setEditingLock(bool editing);
  QLayout& editorPlace() const { return *editorPlace_; }
  /// The file to hand in, once the challenge is solved.
  std::optional<std::string> solutionText() const;
  /// `lesson` is the one that is open, perhaps in another language.
  Scenario withMovesMadeByHand(Scenario lesson) const;
  bool showsUnsavedWork() const;
  void toggleLog() { logToggle_->toggle(); }
  /// The scenario as it should be saved: as it was opened, or with the moves made by hand.
  Scenario scenarioToSave() const;
  /// Each branch with moves that were made by hand, outside a challenge, and are in no file.
  std::vector<Scenario> unsavedLessons() const;
  void setSaved(const std::shared_ptr<const Run>& saved);
  /// The scenario that was just opened is itself unsaved work.
  void setBroughtBack() { broughtBack_ = true; }
  /// Hands over the unsaved branches through `setAside`.
  void setAsideUnsaved();

 signals:
  void setAside(const locklab::Scenario& lesson);
  void lockEditRequested();
  void editorClosed();
  void saveRequested();

 private:
  QWidget* makeEditorPanel();
  void connectNarration();
  bool canBeNarrated() const;
  std::string wordsAtCursor() const;
  QWidget* makeTimelinePanel();
  QBoxLayout* makeSwitches();
  void adoptRun(int position);
  void present();
  void presentBanner();
  void presentPictures();
  void presentTrouble(const QString& why);
  void goBeyond();
  QString objectionTo(const Move& move) const;
  Move clockMove() const;

  Scenario scenario_;
  bool broughtBack_ = false;
  std::optional<int> opensAt_;
  Playhead playhead_;
  Branches branches_;
  ChallengeJudge challengeJudge_;
  std::shared_ptr<const Moment> moment_;
  std::deque<std::function<void()>> queued_;  ///< What was pressed while a move was being made.

  WorkerDeck* deck_;
  RedisPanel* redis_;
  DataPanel* data_;
  ServerPicture* servers_;
  QWidget* serverPanel_;
  QPushButton* serverToggle_ = makeButton("showServers", tr("Servers"), "small");
  VerdictPanel* verdicts_;
  TimelineView* timeline_;
  CommandLog* log_;
  NarrationBar* narration_ = new NarrationBar;
  QBoxLayout* editorPlace_ = column({});
  QWidget* editorPanel_ = makeEditorPanel();
  QSplitter* stage_ = nullptr;
  QWidget* tools_ = nullptr;
  QPushButton* clock_ = makeButton("advance", {}, "small");
  QPushButton* nextViolation_ = makeButton("nextViolation", tr("Next violation"), "small");
  QPushButton* logToggle_ = makeButton("showLog", tr("Log"), "small");
  QComboBox* branchChoice_ = new QComboBox;
};

}  // namespace locklab::ui
