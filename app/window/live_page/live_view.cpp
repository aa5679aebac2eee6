#include "live_page/live_view.hpp"

#include <iostream>

#include "base/sentences.hpp"
#include "live/live_run.hpp"
#include "live/live_servers.hpp"
#include "step_page/commentary.hpp"
#include "story/narration.hpp"
#include "story/wording.hpp"

namespace locklab::ui {

namespace {

Names parametersAndServers() {
  Names names = parameterNames();
  std::ranges::move(serverSettingNames(), std::back_inserter(names));
  return names;
}

}  // namespace

LiveView::LiveView(Workspace& workspace)
    : View(workspace),
      form_(new SettingsForm(workspace, {{"workload", "lock", "workers", "rounds", "increments",
                                          "lease-ms", "work-ms", "retry-ms", "wait-ms"},
                                         parametersAndServers(),
                                         {"unlock", "hosts", "permits", "redos", "stall-rate",
                                          "stall-ms", "crash-rate", "error-rate", "faults"}})),
      timeline_(new TimelineView(workspace.look)),
      verdicts_(new VerdictPanel(workspace.look)),
      violations_(new TextTable("violations", workspace.look)),
      panels_(
          new LivePanels(workspace.look, [this](const Move& fault) { return objectionTo(fault); })),
      log_(new CommandLog(workspace.look)) {
  url_->setObjectName("url");
  url_->setPlaceholderText(tr("empty: the lab's own"));
  url_->setToolTip("redis://user:password@host:port/database");
  url_->setEchoMode(QLineEdit::PasswordEchoOnEdit);  // The window may well be on a projector.
  form_->addField(tr("Server URL"), url_, 4);
  progress_->setObjectName("progress");
  progress_->setTextVisible(false);
  allSettings_->setCheckable(true);
  formPanel_ = panelOf(row({{form_, 1}, allSettings_}));
  formPanel_->layout()->setAlignment(allSettings_, Qt::AlignBottom);
  holding(this, column({banner_, formPanel_, {makeStage(), 1}}));
  connect(allSettings_, &QPushButton::clicked, this, &LiveView::fitForm);
  connect(&workspace.look, &Look::changed, this, &LiveView::fitForm);

  // However fast events come, the picture is redrawn only this often.
  refresher_.setInterval(50);
  connect(&digester_, &QTimer::timeout, this, &LiveView::digest);
  connect(&refresher_, &QTimer::timeout, this, &LiveView::refresh);
  connect(&jobs_, &Jobs::failed, this, [this](const QString& why) {
    setRunning(false);
    presentFailure(tr("The run could not start."), why);
  });
  connect(violations_, &TextTable::rowChosen, this, &LiveView::showViolation);
  connect(timeline_, &TimelineView::clicked, this, [this](double position) {
    const auto after = std::ranges::upper_bound(
        run_->events, position, {}, [](const Event& event) { return fractionalMillis(event.at); });
    showCommandsAround(after - run_->events.begin(), position);
  });
  connect(log_, &CommandLog::eventChosen, this, [this](std::size_t index) {
    showCommandsAround(index + 1, fractionalMillis(run_->events[index].at));
  });
  setRunning(false);
}

QWidget* LiveView::makeStage() {
  below_->addWidget(panels_);
  serverToggle_->setCheckable(true);
  connect(serverToggle_, &QPushButton::clicked, this, [this] {
    logToggle_->setChecked(false);
    panels_->present(serverToggle_->isChecked());
  });
  connect(panels_->servers(), &ServerPicture::faultChosen, this, [this](const Move& fault) {
    if (objectionTo(fault).isEmpty()) faultQueue_->order({.move = fault, .text = textOf(fault)});
  });
  below_->addWidget(panelOf(column({log_})));
  logToggle_->setCheckable(true);
  connect(logToggle_, &QPushButton::toggled, this,
          [this](bool shown) { below_->setCurrentIndex(shown ? 1 : 0); });
  QPushButton* next = makeButton("nextViolation", tr("Next violation"), "small");
  connect(next, &QPushButton::clicked, this, &LiveView::goToNextViolation);
  QBoxLayout* tools = row({{progress_, 1},
                           next,
                           makeZoomButtons([this] { return timeline_; }),
                           serverToggle_,
                           logToggle_});
  QWidget* side =
      holding(new QWidget, column({verdicts_, {captioned(tr("VIOLATIONS"), violations_), 1}}));
  const auto fit = [this, side] {
    side->setFixedWidth(workspace_->look.px(224));
    below_->setMinimumHeight(workspace_->look.px(workspace_->look.isTight() ? 90 : 120));
  };
  connect(&workspace_->look, &Look::changed, this, fit);
  fit();
  return holding(
      new QWidget,
      row({{splitting(Qt::Vertical, panelOf(column({tools, {timeline_, 1}}, 4)), 62, below_, 38),
            1},
           side}));
}

void LiveView::fitForm() {
  if (!run_) return;
  const Look& look = workspace_->look;
  const Names few =
      about_.empty() && look.isTight() ? settingsAbout(workspace_->scenario()) : about_;
  form_->showOnly(allSettings_->isChecked() ? Names{} : few);
  allSettings_->setVisible(!few.empty());
  formPanel_->setVisible(!look.isPresenting());
  refresh();
}

void LiveView::showScenario() {
  const Scenario& scenario = workspace_->scenario();
  jobs_.abandon();
  setRunning(false);
  form_->load(scenario);
  const Settings& settings = scenario.settings;
  serverToggle_->setChecked(
      layoutOf(settings) != Layout{} ||
      std::ranges::any_of(settings.faults, &Move::isServerFault, &Fault::move));
  begin(scenario.settings);
  const bool isLesson = scenario.mode == Mode::live && !scenario.question.empty();
  about_ = isLesson ? settingsAbout(scenario) : Names{};
  // A server that the user has named must never be used unseen.
  allSettings_->setChecked(!url_->text().isEmpty());
  fitForm();
  if (isLesson) {
    banner_->say(Tone::question, qt(scenario.question), tr("Decide, then press Start to see."));
  } else {
    banner_->say(Tone::question, tr("Real threads, on a real Redis"),
                 tr("Choose a lock and a number of workers, and press Start. Threads follow no "
                    "schedule: to see "
                    "races, make the work longer than the lock's TTL, or add stalls."));
  }
}

Scenario LiveView::scenarioToSave() const {
  Scenario scenario = workspace_->scenario();
  resettle(scenario, form_->edited(scenario).settings);
  if (scenario.mode != Mode::live) scenario.adapt();
  scenario.mode = Mode::live;
  scenario.dropSchedule();
  return scenario;
}

void LiveView::start() {
  if (isBusy()) return;
  faultQueue_ = std::make_shared<FaultQueue>();
  LiveOptions options{
      workspace_->program, {}, workspace_->scenario().seed.value_or(0), faultQueue_};
  // After a signal there is no window left to show the run's notes.
  options.onKeysLeft = [](const std::string& left) { std::cerr << "locklab: " << left << '\n'; };
  try {
    if (!url_->text().trimmed().isEmpty())
      options.redis = parseRedisUrl(url_->text().toStdString());

    workspace_->changeSettings(form_->edited(workspace_->scenario()), this);
  } catch (const InputError& error) {
    banner_->fail(tr("Check the settings."), qt(error.what()));
    return;
  }
  begin(workspace_->scenario().settings);
  setRunning(true);
  banner_->say(Tone::plain, tr("Starting…"),
               run_->scene.conditions.layout.isManaged()
                   ? tr("Six servers must find each other first, which takes a few seconds.")
                   : QString());
  jobs_.start([this, options, settings = run_->settings](const Jobs::Context& job) {
    const auto deliver = [&](std::vector<Event> events) {
      job.post([this, batch = std::make_shared<std::vector<Event>>(std::move(events))] {
        take(std::move(*batch));
      });
    };
    return [this, caveats = streamLive(settings, options, deliver, job.stop)] { finish(caveats); };
  });
}

void LiveView::showRun(Run run) {
  jobs_.abandon();
  form_->load(workspace_->scenario());
  begin(run.settings);
  about_.clear();
  fitForm();
  setRunning(true);
  take({std::make_move_iterator(run.events.begin()), std::make_move_iterator(run.events.end())});
  finish(run.caveats);
}

void LiveView::begin(const Settings& settings) {
  std::shared_ptr<const Run> old = std::exchange(run_, std::make_shared<Run>(settings, Mode::live));
  const auto timeline = std::make_shared<TimelineData>(run_);
  timeline_->setData(timeline);
  panels_->begin(timeline);
  log_->follow(run_, 0);
  logToggle_->setChecked(false);
  chosenViolation_ = -1;
  digester_.stop();
  backlog_.clear();
  digested_ = 0;

  violations_->fill({tr("What"), tr("When")}, {112}, 0,
                    [this](int row, int column) { return violationCell(row, column); });
  jobs_.dispose(std::move(old));
  refresh();
}

void LiveView::take(std::vector<Event> events) {
  backlog_.push_back(std::move(events));
  digester_.start();
}

// A few milliseconds at a time: after a busy spell a batch can hold a hundred thousand events.
void LiveView::digest() {
  constexpr std::size_t mostAtOnce = 10'000;
  for (std::size_t taken = 0; taken < mostAtOnce && !backlog_.empty(); ++taken) {
    if (digested_ == backlog_.front().size()) {
      backlog_.pop_front();
      digested_ = 0;
      continue;
    }
    Event& event = backlog_.front()[digested_++];
    if (event.kind == EventKind::entered)
      panels_->addWait(event.at - run_->scene[event.worker].beganAt);
    run_->append(std::move(event));
  }
  timeline_->catchUp();
  if (!backlog_.empty()) return;
  digester_.stop();
  if (jobs_.isBusy()) return;
  setRunning(false);
  refresh();
  presentResult();
}

void LiveView::finish(const Caveats& caveats) {
  run_->caveats = caveats;
  digester_.start();
}

void LiveView::setRunning(bool running) {
  running ? refresher_.start() : refresher_.stop();
  controls_->setRunning(running);
}

QString LiveView::objectionTo(const Move& fault) const {
  if (!jobs_.isBusy() || run_->events.empty())
    return tr("Nothing is running. Press Start, or name the fault in the form.");
  if (fault.kind == MoveKind::holdUp)
    return tr("In Live, name it in the form: hold up A's request for 300 ms at its DEL.");
  if (!fault.isServerFault()) return tr("In Live, name it in the form: lose A's reply to its SET.");
  const std::string never = objectionInLive(fault, !url_->text().trimmed().isEmpty());
  return asSentence(qt(never.empty() ? run_->scene.conditions.objectionTo(fault) : never));
}

void LiveView::refresh() {
  const Scene& scene = run_->scene;
  const Settings& settings = run_->settings;
  const bool running = refresher_.isActive();
  timeline_->viewport()->update();
  panels_->present(serverToggle_->isChecked());

  violations_->refresh(static_cast<int>(run_->violations.size()));
  verdicts_->present(settings, scene, running ? std::nullopt : std::optional(run_->statuses()),
                     timeline_->timelineData()->peak);

  // In increments, so that one long round shows progress too.
  std::int64_t done = 0;
  const std::int64_t each = std::int64_t{settings.rounds} * incrementsOf(settings);
  for (const WorkerView& worker : scene.workers) {
    const std::int64_t skipped =
        (worker.totals.gaveUp + worker.totals.failed) * incrementsOf(settings);
    done += worker.ended() ? each : std::min(each, worker.totals.writes + skipped);
  }
  progress_->setRange(0, static_cast<int>(each * settings.workers));
  progress_->setValue(static_cast<int>(done));
  if (running && chosenViolation_ < 0 && !run_->events.empty()) {
    banner_->say(Tone::plain, tr("Running…"), qt(totalsSentence(*run_)),
                 tr("%1% · %2 commands")
                     .arg(100 * done / (each * settings.workers))
                     .arg(qt(grouped(scene.totals.commands))));
  }
}

void LiveView::presentResult() {
  const Scenario& scenario = workspace_->scenario();
  Names sentences{totalsSentence(*run_)};
  const bool concludes = scenario.mode == Mode::live && scenario.concludes(*run_);
  if (concludes) sentences.insert(sentences.begin(), scenario.conclusion);
  for (const std::string& note : run_->notes()) sentences.push_back(note);
  std::vector<Banner::Offer> offers;
  if (concludes) {
    offers.push_back(onwardOffer(*workspace_, scenario));
  } else if (!run_->caveats.failure.empty()) {
    offers.push_back({"retry", tr("Start again"), [this] { start(); }});
  }
  workspace_->noteAnswered();
  const Commentary verdict = Commentary::verdictOn(
      *run_, concludes ? workspace_->curedBy(scenario, *run_) : InvariantSet());
  banner_->say(verdict.tone, verdict.headline, qt(joinedSentences(sentences)),
               tr("%1 commands in %2")
                   .arg(qt(grouped(run_->scene.totals.commands)),
                        qt(timeText(wholeMillis(run_->scene.now)))),
               std::move(offers));
}

// So that a clicker alone gets through the course: it starts a Live lesson, then goes on from it.
void LiveView::next() {
  const Scenario& scenario = workspace_->scenario();
  if (!finishedRun()) {
    start();
  } else if (workspace_->onCourse || (scenario.mode == Mode::live && scenario.concludes(*run_))) {
    workspace_->goOnFrom(scenario);
  }
}

void LiveView::goToNextViolation() {
  if (run_ && !run_->violations.empty())
    showViolation((chosenViolation_ + 1) % static_cast<int>(run_->violations.size()));
}

void LiveView::showViolation(int number) {
  chosenViolation_ = number;
  violations_->mark(number);
  const Violation& violation = run_->violations.at(number);
  const Explanation explanation = explain(run_->events, violation);
  const Event& event = run_->events[violation.event];
  const double from = fractionalMillis(run_->events[explanation.events.front()].at);
  const double to = fractionalMillis(event.at);
  const double margin = std::max((to - from) / 3, 0.2);
  timeline_->showStretch(from - margin, to + margin);
  timeline_->revealWorker(event.worker);
  showCommandsAround(violation.event + 1, to);
  const auto back = [this] {
    chosenViolation_ = -1;
    timeline_->placeCursor(std::nullopt);
    timeline_->fit();
    logToggle_->setChecked(false);
    if (!isBusy()) presentResult();
  };
  banner_->say(Tone::bad, qt(explanation.headline), qt(explanation.sentence),
               tr("violation %1 of %2").arg(number + 1).arg(run_->violations.size()),
               {{"overview", tr("The whole run"), back}});
}

void LiveView::showCommandsAround(std::size_t eventCount, double position) {
  timeline_->placeCursor(position);
  logToggle_->setChecked(true);
  log_->follow(run_, eventCount);
}

TableCell LiveView::violationCell(int row, int column) const {
  if (row >= std::ssize(run_->violations)) return {};
  const Violation& violation = run_->violations[row];
  const Event& event = run_->events[violation.event];
  if (column == 1)
    return {tr("%1 ms").arg(fractionalMillis(event.at), 0, 'f', 1),
            workspace_->look.colors().faint};
  return {QString("✗ %1 %2").arg(qt(nameOf(event.worker)),
                                 qt(translation(invariant(violation.invariant).failure))),
          workspace_->look.colors().bad};
}

std::shared_ptr<const Run> LiveView::finishedRun() const {
  return run_ && !isBusy() && !run_->events.empty() ? run_ : nullptr;
}

std::vector<TimelineView*> LiveView::timelines() const {
  return run_ && !run_->events.empty() ? std::vector{timeline_} : std::vector<TimelineView*>{};
}

}  // namespace locklab::ui
