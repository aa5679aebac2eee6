#include "step_page/step_view.hpp"

#include "formats/scenario_file.hpp"
#include "homework/solution.hpp"
#include "step/objections.hpp"
#include "step/scheduler.hpp"
#include "step_page/branch_lesson.hpp"
#include "story/wording.hpp"

namespace locklab::ui {

StepView::StepView(Workspace& workspace)
    : View(workspace),
      branches_(workspace.program),
      challengeJudge_(workspace.program),
      deck_(new WorkerDeck(workspace.look)),
      redis_(new RedisPanel(workspace.look)),
      data_(new DataPanel(workspace.look)),
      servers_(new ServerPicture(workspace.look,
                                 [this](const Move& fault) { return objectionTo(fault); })),
      serverPanel_(serverPanel(servers_)),
      verdicts_(new VerdictPanel(workspace.look)),
      timeline_(new TimelineView(workspace.look)),
      log_(new CommandLog(workspace.look)) {
  serverToggle_->setCheckable(true);
  serverToggle_->setToolTip(tr("Show the servers, and inject faults"));
  QWidget* redisPanel =
      holding(makePanel(),
              column({row({makeLabel("caption", tr("REDIS SAYS")), {}, serverToggle_}),
                      {makeScrolling(redis_), 1}},
                     2),
              10, 4);
  redisPanel->setSizePolicy(QSizePolicy::Preferred, QSizePolicy::Ignored);
  QWidget* side = holding(new QWidget, column({{redisPanel, 1}, verdicts_}));
  auto fitSide = [this, side, redisPanel, wasTight = false]() mutable {
    side->setFixedWidth(workspace_->look.px(200));
    redisPanel->setMinimumHeight(workspace_->look.px(workspace_->look.isTight() ? 64 : 96));
    data_->setFixedWidth(workspace_->look.px(240));
    serverPanel_->setFixedWidth(workspace_->look.px(240));
    editorPanel_->setFixedWidth(workspace_->look.px(390));
    deck_->setMinimumWidth(workspace_->look.px(400));
    if (std::exchange(wasTight, workspace_->look.isTight()) != workspace_->look.isTight())
      share(*stage_, wasTight ? 60 : 55, wasTight ? 40 : 45);
    present();
  };
  connect(&workspace.look, &Look::changed, this, fitSide);
  stage_ =
      splitting(Qt::Vertical, holding(new QWidget, row({{deck_, 1}, side})), 55,
                holding(new QWidget, row({{makeTimelinePanel(), 1}, data_, serverPanel_})), 45);
  keepRoomWhenHidden(stage_);
  holding(this, row({editorPanel_, {column({banner_, narration_, {stage_, 1}}), 1}}));
  editorPanel_->hide();
  narration_->hide();
  fitSide();

  connect(&playhead_, &Playhead::changed, this, &StepView::present);
  connect(&playhead_, &Playhead::wentBeyond, this, &StepView::goBeyond);
  connect(&playhead_, &Playhead::wentBefore, &workspace, &Workspace::previousLessonRequested);
  connect(&branches_, &Branches::changed, this, &StepView::adoptRun);
  connect(&branches_, &Branches::failed, this, &StepView::presentTrouble);
  connect(&workspace, &Workspace::scenarioChanged, this, &StepView::setAsideUnsaved);
  connect(&challengeJudge_, &ChallengeJudge::changed, this, &StepView::present);
  connect(deck_, &WorkerDeck::moveChosen, this, &StepView::act);
  connect(servers_, &ServerPicture::faultChosen, this, &StepView::act);
  connect(serverToggle_, &QPushButton::clicked, this, &StepView::present);
  connect(deck_, &WorkerDeck::lockEditRequested, this, &StepView::lockEditRequested);
  connectNarration();
}

QWidget* StepView::makeEditorPanel() {
  QPushButton* close = makeButton("closeEditor", tr("Close the editor"), "small");
  close->setToolTip(tr("The text stays on the page “Your lock”"));
  connect(close, &QPushButton::clicked, this, [this] {
    setEditingLock(false);
    emit editorClosed();
  });
  return panelOf(column({{editorPlace_, 1}, row({{}, close})}, 4));
}

void StepView::setEditingLock(bool editing) {
  if (editing == isEditingLock()) return;
  editorPanel_->setVisible(editing);
  deck_->offerEdit(!editing);
  present();
}

void StepView::connectNarration() {
  connect(narration_, &NarrationBar::written, this, [this](const QString& words) {
    if (!moment_) return;
    branches_.narrate(moment_->position, words.toStdString());
    presentBanner();
  });
  connect(narration_, &NarrationBar::nextRequested, this,
          [this] { playhead_.moveTo(std::min(playhead_.position() + 1, playhead_.length())); });
  connect(narration_, &NarrationBar::saveRequested, this, &StepView::saveRequested);
  connect(narration_, &NarrationBar::closeRequested, this, &StepView::toggleNarration);
}

bool StepView::canBeNarrated() const {
  return !challengeJudge_.isActive() && !workspace_->scenario().settings.lock->program;
}

void StepView::toggleNarration() {
  narration_->setVisible(narration_->isHidden() && canBeNarrated());
  if (!narration_->isHidden()) narration_->setFocus();
  present();
}

std::string StepView::wordsAtCursor() const {
  const std::map<int, std::string>& written = branches_.current().narration;
  const auto words = written.find(moment_->position);
  return words != written.end()
             ? words->second
             : Commentary::authorsWords(*moment_, scenario_, branches_.isScripted());
}

QWidget* StepView::makeTimelinePanel() {
  branchChoice_->setObjectName("branch");
  branchChoice_->setToolTip(tr("Acting in the past starts a branch and keeps the old one"));
  branchChoice_->setSizeAdjustPolicy(QComboBox::AdjustToContents);
  logToggle_->setCheckable(true);
  log_->hide();
  connect(logToggle_, &QPushButton::toggled, log_, &QWidget::setVisible);
  connect(clock_, &QPushButton::clicked, this, &StepView::advanceClock);
  connect(nextViolation_, &QPushButton::clicked, this, &StepView::goToNextViolation);
  connect(timeline_, &TimelineView::clicked, this,
          [this](double position) { playhead_.moveTo(qRound(position)); });
  connect(log_, &CommandLog::eventChosen, this,
          [this](std::size_t index) { playhead_.moveTo(moment_->run->events[index].step); });
  connect(branchChoice_, &QComboBox::activated, this, [this](int branch) {
    branches_.choose(branch);
    adoptRun(std::min(playhead_.position(), static_cast<int>(branches_.run()->moves.size())));
  });
  QBoxLayout* tools = row({clock_,
                           {makeScrubber(playhead_), 1},
                           branchChoice_,
                           nextViolation_,
                           makeZoomButtons([this] { return timeline_; }),
                           logToggle_,
                           makeSwitches()},
                          4);
  tools_ = holding(new QWidget, tools);
  return panelOf(column({tools_, {splitting(Qt::Horizontal, timeline_, 64, log_, 36), 1}}, 4));
}

QBoxLayout* StepView::makeSwitches() {
  Look& look = workspace_->look;
  QPushButton* reveal = makeButton("reveal", tr("Reveal"), "small");
  QPushButton* cpp = makeButton("cpp", tr("C++"), "small");
  reveal->setToolTip(tr("Show the steps that have not happened yet, and the title (F7)"));
  cpp->setToolTip(tr("Show the C++ that runs, from which the Java-like code is made (F4)"));
  reveal->setCheckable(true);
  cpp->setCheckable(true);
  connect(reveal, &QPushButton::clicked, &look, &Look::setRevealsFuture);
  connect(cpp, &QPushButton::clicked, &look,
          [&look](bool on) { look.setLanguage(on ? Language::cpp : Language::java); });
  connect(&look, &Look::changed, this, [&look, reveal, cpp] {
    reveal->setChecked(look.revealsFuture());
    cpp->setChecked(look.language() == Language::cpp);
  });
  return row({reveal, cpp}, 4);
}

void StepView::showScenario() {
  opensAt_.reset();
  setAsideUnsaved();
  scenario_ = workspace_->scenario();
  if (scenario_.mode == Mode::live) scenario_.adapt();
  queued_.clear();
  moment_.reset();
  playhead_.pause();
  branches_.open(scenario_);
  challengeJudge_.open(scenario_);
  playhead_.reset(0, 0);
  // Most lessons are ready within a frame or two, and a flash of this would only distract.
  QTimer::singleShot(150, this, [this] {
    if (moment_ || !branches_.isBusy()) return;
    stage_->hide();
    banner_->say(Tone::plain, tr("Playing the run on Redis…"), {}, {},
                 {{"stop", tr("Stop here"), [this] { stop(); }}});
  });
}

void StepView::showRun(std::shared_ptr<const Run> run) {
  setAsideUnsaved();
  scenario_ = workspace_->scenario();
  queued_.clear();
  moment_.reset();
  playhead_.pause();
  challengeJudge_.open(scenario_);
  branches_.open(std::move(run));
}

void StepView::adoptRun(int position) {
  const std::shared_ptr<const Run> run = branches_.run();
  if (!moment_) {
    const bool budgeted = scenario_.challenge && scenario_.budget.ofServers() > 0;
    const bool struck = std::ranges::any_of(run->moves, [](const PlayedMove& played) {
      return played.move.kind == MoveKind::loseReply || played.move.kind == MoveKind::holdUp ||
             played.move.isServerFault();
    });
    serverToggle_->setChecked(run->settings.workload->family.countsUp &&
                              (budgeted || struck || run->scene.conditions.layout != Layout{}));
  }
  if (!moment_ || moment_->run != run) {
    const auto laidOut = std::make_shared<TimelineData>(run);
    timeline_->setData(laidOut, moment_ != nullptr);
    data_->plot().setData(laidOut);
  }
  branchChoice_->clear();
  for (const Branches::Branch& branch : branches_.all()) {
    branchChoice_->addItem(
        branch.forkedAfter
            ? tr("Branch %1, after step %2").arg(branchChoice_->count()).arg(*branch.forkedAfter)
            : tr("The first run"));
  }
  branchChoice_->setCurrentIndex(branches_.currentIndex());
  branchChoice_->setVisible(branchChoice_->count() > 1);
  stage_->show();

  Playhead::Beyond beyond = Playhead::Beyond::nothing;
  if (!run->scene.over && !challengeJudge_.isActive()) beyond = Playhead::Beyond::moreSteps;
  if (branches_.isScripted() && scenario_.concludes(*run)) beyond = Playhead::Beyond::anotherLesson;
  if (workspace_->onCourse && beyond == Playhead::Beyond::nothing)
    beyond = Playhead::Beyond::anotherLesson;
  const auto length = static_cast<int>(run->moves.size());
  playhead_.reset(
      length, std::min(length, std::exchange(opensAt_, std::nullopt).value_or(position)), beyond,
      workspace_->onCourse ? Playhead::Before::anotherLesson : Playhead::Before::nothing);
  while (!queued_.empty() && !branches_.isBusy()) {
    const auto pressed = std::move(queued_.front());
    queued_.pop_front();
    pressed();
  }
}

void StepView::present() {
  const std::shared_ptr<const Run> run = branches_.run();
  stage_->setEnabled(run != nullptr);
  if (!run || playhead_.position() > std::ssize(run->moves)) return;
  if (!moment_ || moment_->run != run || moment_->position != playhead_.position()) {
    moment_ = std::make_shared<Moment>(run, playhead_.position());
  }
  const Scene& scene = moment_->scene;
  const Look& look = workspace_->look;
  const bool byHand = !look.isPresenting() || challengeJudge_.isActive();
  if (scene.over) workspace_->noteAnswered();
  tools_->setVisible(byHand);
  presentBanner();
  deck_->present(moment_, [this](const Move& move) { return objectionTo(move); }, byHand);
  redis_->present(*moment_);
  presentPictures();
  verdicts_->present(run->settings, scene,
                     scene.over ? std::optional(run->statuses()) : std::nullopt,
                     timeline_->timelineData()->peak);
  timeline_->showOnly(look.revealsFuture() ? std::nullopt : std::optional(moment_->endEvent));
  timeline_->placeCursor(moment_->position);
  timeline_->revealWorker(moment_->mover());
  log_->follow(run, moment_->endEvent);

  const Move clock = clockMove();
  const QString why = objectionTo(clock);
  clock_->setText(clock.kind == MoveKind::end ? tr("End the run") : tr("Advance the clock"));
  clock_->setEnabled(why.isEmpty());
  const auto timer = scene.nextStop();
  const QString meaning = timer ? tr("To the next timer, at %1").arg(qt(timeText(*timer)))
                                : tr("See whether a new worker can still acquire the lock");
  clock_->setToolTip(plainTip(why.isEmpty() ? meaning : why));
  nextViolation_->setEnabled(!run->violations.empty() || !(look.revealsFuture() || scene.over));
}

// They share one place beside the timeline.
void StepView::presentPictures() {
  const Settings& settings = moment_->run->settings;
  const Scene& scene = moment_->scene;
  Picture picture = settings.workload->draw(settings, scene.factCounts);
  data_->setVisible(!picture.caption.empty() && !serverToggle_->isChecked());
  data_->present(std::move(picture));
  data_->plot().stopAt(moment_->position, scene.now);
  serverPanel_->setVisible(serverToggle_->isChecked());
  servers_->present(scene, settings.lease, true);
}

void StepView::presentBanner() {
  const std::string authors = wordsAtCursor();
  Commentary words =
      Commentary::of(*moment_, scenario_, branches_.isScripted(), *workspace_, authors);
  narration_->present(*moment_, qt(authors));
  if (!canBeNarrated()) narration_->hide();
  QString aside = tr("%1 · step %2 of %3")
                      .arg(qt(timeText(moment_->scene.now)))
                      .arg(moment_->position)
                      .arg(playhead_.length());
  std::vector<Banner::Offer> offers;
  if (challengeJudge_.isActive()) {
    words = challengeJudge_.commentary(*moment_, words);
    aside = challengeJudge_.standing(*moment_);
    const Banner::Offer save{"saveSolution", tr("Save the solution…"),
                             [this] { emit saveRequested(); }};
    offers = words.tone == Tone::good ? std::vector{save, onwardOffer(*workspace_, scenario_)}
                                      : challengeJudge_.offers(moment_);
  } else if (moment_->isLast() && branches_.isScripted() && scenario_.concludes(*moment_->run)) {
    offers = {onwardOffer(*workspace_, scenario_)};
  } else if (moment_->isLast() && !moment_->run->caveats.failure.empty()) {
    offers = {{"retry", tr("Try again"), [this] { showScenario(); }}};
  } else if (branches_.current().unsaved && canBeNarrated() && narration_->isHidden() &&
             !workspace_->look.isTight()) {
    offers = {{"narrate", tr("Write the narration"), [this] { toggleNarration(); }}};
  }
  banner_->say(words.tone, words.headline, words.body, aside, std::move(offers));
}

void StepView::presentTrouble(const QString& why) {
  queued_.clear();
  playhead_.pause();
  if (branches_.run()) {
    banner_->say(
        Tone::bad, tr("That move could not be made."),
        asSentences({asSentence(why), tr("Nothing is lost: the next move starts fresh servers.")}),
        {}, {{"retry", tr("Go on"), [this] { present(); }}});
    return;
  }
  stage_->hide();
  banner_->fail(tr("This scenario could not be stepped."), why,
                {{"retry", tr("Try again"), [this] { showScenario(); }},
                 {"toLive", tr("Go to Live"), [this] { emit workspace_->liveRequested(); }}});
}

QString StepView::objectionTo(const Move& move) const {
  const QString why = qt(locklab::objectionTo(move, moment_->scene));
  return asSentence(why.isEmpty() ? challengeJudge_.objectionTo(move, *moment_) : why);
}

Move StepView::clockMove() const {
  const bool ends = moment_->position > 0 && isAllowed({MoveKind::end}, moment_->scene);
  return {ends ? MoveKind::end : MoveKind::advance};
}

void StepView::act(const Move& move) {
  if (moment_ && branches_.isBusy()) {
    queued_.emplace_back([this, move] { act(move); });
  } else if (moment_ && objectionTo(move).isEmpty()) {
    playhead_.pause();
    branches_.act(moment_->position, move, !challengeJudge_.isActive());
  }
}

void StepView::advanceClock() {
  if (moment_) act(clockMove());
}

void StepView::goBeyond() {
  if (branches_.isBusy()) {
    if (!playhead_.isPlaying()) queued_.emplace_back([this] { playhead_.next(); });
  } else if (const auto move =
                 challengeJudge_.isActive() ? std::nullopt : TakingTurns().next(*moment_->run)) {
    branches_.act(moment_->position, *move, false);
  } else {
    workspace_->goOnFrom(scenario_);
  }
}

void StepView::goToNextViolation() {
  if (!moment_) return;
  const Run& run = *moment_->run;
  if (run.violations.empty()) {
    playhead_.moveTo(playhead_.length());
    return;
  }
  const auto later = run.violationsIn(moment_->endEvent, run.events.size());
  playhead_.moveTo(run.events[(later.empty() ? run.violations.front() : later.front()).event].step);
}

std::vector<TimelineView*> StepView::timelines() const {
  return moment_ ? std::vector{timeline_} : std::vector<TimelineView*>{};
}

Scenario StepView::scenarioToSave() const {
  return branches_.run() ? lessonOf(branches_.current(), scenario_) : scenario_;
}

std::optional<std::string> StepView::solutionText() const {
  if (!scenario_.challenge || !branches_.run()) return std::nullopt;
  if (challengeJudge_.isRefuted()) return impossibilityText(scenario_);
  if (branches_.run()->firstViolationOf(scenario_.challenge->target) == nullptr)
    return std::nullopt;
  return scenarioText(solutionOf(scenario_, *branches_.run()));
}

bool StepView::showsUnsavedWork() const {
  return broughtBack_ || (branches_.run() && branches_.current().unsaved);
}

Scenario StepView::withMovesMadeByHand(Scenario lesson) const {
  if (!branches_.run()) return lesson;
  if (lesson.challenge) return solutionOf(lesson, *branches_.run());
  const bool isAsOpened = branches_.isScripted() && branches_.current().narration.empty();
  return isAsOpened ? std::move(lesson) : scenarioToSave();
}

std::vector<Scenario> StepView::unsavedLessons() const {
  std::vector<Scenario> lessons;
  if (!branches_.run() && !broughtBack_) return lessons;
  if (!whyNotSavable(scenario_).empty()) return lessons;
  if (broughtBack_) lessons.push_back(scenario_);
  for (const Branches::Branch& branch : branches_.all()) {
    if (branch.unsaved) lessons.push_back(lessonOf(branch, scenario_));
  }
  return lessons;
}

void StepView::setSaved(const std::shared_ptr<const Run>& saved) {
  branches_.setSaved(saved);
  if (branches_.run() && branches_.all().front().run == saved) broughtBack_ = false;
}

void StepView::setAsideUnsaved() {
  for (const Scenario& lesson : unsavedLessons()) emit setAside(lesson);
  for (const Branches::Branch& branch : branches_.all()) branches_.setSaved(branch.run);
  broughtBack_ = false;
}

View::Writer StepView::handout() const {
  if (branches_.run() && !branches_.current().narration.empty()) {
    return [branch = branches_.current(), opened = scenario_] {
      const auto [run, lesson] = narratedRunOf(branch, opened);
      return runHandout(run, lesson);
    };
  }
  Scenario words = scenario_;
  if (!branches_.isScripted()) words.conclusion.clear();
  return handoutOfRun(std::move(words));
}

}  // namespace locklab::ui
