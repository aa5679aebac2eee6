#include "check_page/check_view.hpp"

#include "check/sample.hpp"
#include "common/verdict_panel.hpp"

namespace locklab::ui {
namespace {

Names checkFields(CheckView::Source source) {
  Names fields{"workers", "rounds", "stalls", "crashes", "errors", "lease-ms", "work-ms", "unlock"};
  if (source == CheckView::Source::chosenLock) fields.insert(fields.begin(), "lock");
  fields.insert(fields.begin(), "workload");
  return fields;
}

}  // namespace

CheckView::CheckView(Workspace& workspace, Source source)
    : View(workspace),
      form_(new SettingsForm(
          workspace, {checkFields(source),
                      parameterNames(),
                      {"restarts", "evictions", "clock-jumps", "lost-replies", "late-requests",
                       "failovers", "persistence", "eviction", "permits"}})),
      findings_(new Findings(workspace)) {
  samples_->setObjectName("samples");
  samples_->setRange(0, 1'000'000);
  samples_->setSingleStep(500);
  samples_->setSpecialValueText(tr("all"));
  samples_->setToolTip(tr("For sizes beyond a full search: play this many random schedules"));
  form_->addField(tr("Schedules"), samples_, 2);
  QWidget* stage = makeScrolling(findings_);
  if (source == Source::editor) {
    editor_ = new LockEditor(workspace.look);
    stage = splitting(Qt::Horizontal, panelOf(column({editor_})), 54, stage, 46);
    connect(editor_, &LockEditor::edited, this, &CheckView::followEdit);
  }
  holding(this, column({panelOf(column({form_})), banner_, {stage, 1}}));
  connect(&jobs_, &Jobs::failed, this, [this](const QString& why) {
    controls_->setRunning(false);
    presentFailure(tr("The check could not start."), why);
  });
}

void CheckView::showScenario() {
  const Scenario& scenario = workspace_->scenario();
  form_->load(scenario);
  // Coming back from a counterexample, the other findings are still wanted.
  if (!result_ || !sameSettings(result_->settings, scenario.settings)) invite();
}

void CheckView::openLock(const QString& text) {
  offered_.reset();
  editor_->load(text);
  offered_ = editor_->lock();
  if (offered_) workspace_->addLock(offered_);
}

// One name must never stand for two texts.
void CheckView::followEdit() {
  invite();
  if (!offered_) return;
  LockKindPtr edited = editor_->lockIfValid();
  if (!edited) {
    const std::string mark = " " + tr("(older text)").toStdString();
    if (offered_->name.ends_with(mark)) return;
    auto older = std::make_shared<LockKind>(*offered_);
    older->name += mark;
    edited = std::move(older);
  }
  workspace_->replaceLock(std::exchange(offered_, edited), edited, this);
}

void CheckView::invite() {
  jobs_.abandon();
  controls_->setRunning(false);
  findings_->ask(workspace_->scenario().settings);
  result_.reset();
  const QString question = workspace_->scenario().settings.workload->family.countsUp
                               ? tr("Can this lock break at all?")
                               : tr("Can this code break at all?");
  banner_->say(Tone::question, editor_ != nullptr ? tr("Can your lock break?") : question,
               tr("A check tries every order of commands, and every place for the faults above, on "
                  "the replies of a real Redis."));
}

void CheckView::start() {
  if (isBusy()) return;
  Scenario scenario;
  try {
    scenario = form_->edited(workspace_->scenario());
    if (editor_ != nullptr) scenario.settings.lock = editor_->lock();
    if (editor_ != nullptr) requireLockIsTaken(*scenario.settings.workload);
    if (!scenario.settings.lock)
      throw InputError(tr("The lock file has an error, which is marked at its line").toStdString());
    workspace_->addLock(scenario.settings.lock);
    if (editor_ != nullptr) offered_ = scenario.settings.lock;
    workspace_->changeSettings(scenario, this);
  } catch (const InputError& error) {
    banner_->fail(tr("This cannot be checked yet."), qt(error.what()));
    return;
  }
  findings_->ask(workspace_->scenario().settings);
  result_.reset();
  controls_->setRunning(true);
  banner_->say(Tone::plain, tr("Searching…"), {});
  jobs_.start([this, scenario, samples = static_cast<std::size_t>(samples_->value()),
               program = workspace_->program](const Jobs::Context& job) {
    const auto report = [&](const CheckProgress& progress) {
      job.post([this, progress, samples] {
        const QString count = qt(grouped(static_cast<std::int64_t>(progress.states)));
        banner_->say(Tone::plain, tr("Searching…"),
                     samples > 0 ? tr("%1 schedules so far.").arg(count)
                                 : tr("%1 states so far.").arg(count),
                     tr("%1 s").arg(fractionalMillis(progress.elapsed) / 1000, 0, 'f', 1));
      });
    };
    const CheckControl control{
        .bytesInUse = residentBytes(), .stop = job.stop, .onProgress = report};
    CheckLabs labs(program);
    auto result = std::make_shared<const CheckResult>(
        samples > 0 ? sample(labs, scenario.settings, scenario.budget,
                             {samples, scenario.seed.value_or(0)}, control)
                    : check(labs, scenario.settings, scenario.budget, control));
    return [this, result] { adopt(result); };
  });
}

void CheckView::adopt(std::shared_ptr<const CheckResult> result) {
  controls_->setRunning(false);
  findings_->present(result_ = std::move(result));
  banner_->say(toneOf(result_->verdict()), headlineOf(*result_), detailOf(*result_));
  if (editor_ != nullptr) editor_->markBlamedLine(qt(joined(result_->notes, " ")));
}

}  // namespace locklab::ui
