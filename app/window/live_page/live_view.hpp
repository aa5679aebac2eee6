#pragma once

#include <QProgressBar>
#include <QStackedWidget>

#include "chart/timeline_view.hpp"
#include "common/command_log.hpp"
#include "common/jobs.hpp"
#include "common/settings_form.hpp"
#include "common/start_stop.hpp"
#include "common/verdict_panel.hpp"
#include "live/fault_queue.hpp"
#include "live_page/live_panels.hpp"

namespace locklab::ui {

/// Runs real threads, and shows what they do as they do it.
class LiveView : public View {
  Q_OBJECT

 public:
  explicit LiveView(Workspace& workspace);

  QWidget* makeControls() override { return controls_; }
  void showScenario() override;
  bool isBusy() const override { return jobs_.isBusy() || digester_.isActive(); }
  void start() override;
  void stop() override { jobs_.stop(); }
  void next() override;
  void goToNextViolation() override;
  std::shared_ptr<const Run> finishedRun() const override;
  std::vector<TimelineView*> timelines() const override;
  Writer handout() const override {
    return handoutOfRun(workspace_->scenario().mode == Mode::live ? workspace_->scenario()
                                                                  : Scenario{});
  }

  /// A trace, in place of a run of its own.
  void showRun(Run run);
  /// The scenario with what the form says. Throws InputError.
  Scenario scenarioToSave() const;

 private:
  QWidget* makeStage();
  void fitForm();
  void begin(const Settings& settings);
  void take(std::vector<Event> events);
  void digest();
  void finish(const Caveats& caveats);
  void refresh();

  QString objectionTo(const Move& fault) const;
  void presentResult();
  void setRunning(bool running);
  void showViolation(int number);
  void showCommandsAround(std::size_t eventCount, double position);

  TableCell violationCell(int row, int column) const;

  std::shared_ptr<Run> run_;
  int chosenViolation_ = -1;
  std::deque<std::vector<Event>> backlog_;
  std::size_t digested_ = 0;  ///< Of the backlog's first batch.
  QTimer digester_;
  QTimer refresher_;

  SettingsForm* form_;
  QWidget* formPanel_ = nullptr;
  Names about_;  ///< The settings that the lesson is about; none outside a Live lesson.
  QPushButton* allSettings_ = makeButton("allSettings", tr("All settings"), "small");
  QLineEdit* url_ = new QLineEdit;
  QProgressBar* progress_ = new QProgressBar;
  StartStop* controls_ = new StartStop(*this, form_, tr("Start"), tr("Stop"));
  TimelineView* timeline_;
  VerdictPanel* verdicts_;
  TextTable* violations_;
  LivePanels* panels_;
  std::shared_ptr<FaultQueue> faultQueue_;
  QPushButton* serverToggle_ = makeButton("showServers", tr("Servers"), "small");

  CommandLog* log_;
  QStackedWidget* below_ = new QStackedWidget;
  QPushButton* logToggle_ = makeButton("showLog", tr("Log"), "small");
  Jobs jobs_;
};

}  // namespace locklab::ui
