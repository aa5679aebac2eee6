#include "compare_page/compare_view.hpp"

#include <set>

#include "export/handout.hpp"
#include "live/runner.hpp"
#include "story/code_diff.hpp"
#include "story/narration.hpp"

namespace locklab::ui {

namespace {

/// Why a column says "unknown", with a space before it; empty if none does.
QString doubtsOn(const Comparison& comparison) {
  for (std::size_t index = 0; index < comparison.runs.size(); ++index) {
    const Run& run = comparison.runs[index];
    if (const Names notes = run.notes(); run.verdict() == Verdict::inconclusive && !notes.empty())
      return " " + CompareView::tr("No verdict for %1: %2")
                       .arg(qt(comparison.names[index]), qt(notes.front()));
  }
  return {};
}

}  // namespace

CompareView::CompareView(Workspace& workspace)
    : View(workspace),
      picker_(new VariantPicker(workspace)),
      diff_(new CodeView(workspace.look)),
      totals_(new TextTable("totals", workspace.look)) {
  live_->setCheckable(true);
  diffChoice_->setObjectName("diffChoice");
  diffChoice_->setSizeAdjustPolicy(QComboBox::AdjustToContents);
  QWidget* code = panelOf(column(
      {row({makeLabel("caption", tr("THE DIFFERENCE IN CODE")), {}, diffChoice_}), {diff_, 1}}, 2));
  QWidget* table = holding(makePanel(), column({totals_}), 10, 3);
  stage_ =
      splitting(Qt::Vertical, makeStrips(), 60, splitting(Qt::Horizontal, code, 40, table, 60), 40);
  keepRoomWhenHidden(stage_);
  holding(this,
          column({row({picker_, live_, {makeScrubber(playhead_), 1}}), banner_, {stage_, 1}}));

  connect(picker_, &VariantPicker::changed, this, &CompareView::invite);
  connect(live_, &QPushButton::clicked, this, &CompareView::invite);
  connect(diffChoice_, &QComboBox::activated, this, &CompareView::presentDiff);
  connect(&playhead_, &Playhead::changed, this, &CompareView::present);
  connect(&workspace.look, &Look::changed, this, &CompareView::presentDiff);
  connect(&jobs_, &Jobs::failed, this, [this](const QString& why) {
    presentFailure(tr("The runs could not be compared."), why);
  });
}

QWidget* CompareView::makeStrips() {
  QBoxLayout* all = column({}, 6);
  for (Strip& strip : strips_) {
    strip = {nullptr, makeLabel("strong"), new ElidedLabel(""), new TimelineView(workspace_->look)};
    strip.account->setObjectName("account");
    strip.panel =
        holding(makePanel(),
                column({row({strip.name, {strip.account, 1}}, 14), {strip.timeline, 1}}, 0), 10, 3);
    all->addWidget(strip.panel, 1);
    connect(strip.timeline, &TimelineView::clicked, this,
            [this](double position) { playhead_.moveTo(qRound(position)); });
    connect(strip.timeline, &TimelineView::stretchChanged, this, [this](double first, double last) {
      for (TimelineView* timeline : timelines()) timeline->showStretch(first, last);
    });
  }
  return makeScrolling(holding(new QWidget, all));
}

void CompareView::showScenario() {
  // Changing a setting is no reason to lose the locks that were picked.
  const Scenario& scenario = workspace_->scenario();
  if (!scenario.adapted || picker_->chosen().empty() ||
      picker_->chosen().front().workload->family.name != scenario.settings.workload->family.name) {
    picker_->chooseForScenario();
    live_->setChecked(workspace_->scenario().mode == Mode::live);
  } else {
    picker_->keepOnlyCode();
  }
  invite();
}

// Live runs take their time, so they wait to be asked for.
void CompareView::invite() {
  if (!live_->isChecked()) {
    start();
    return;
  }
  jobs_.abandon();
  adopt(nullptr, {});
  banner_->say(Tone::question, tr("Compare on real threads"),
               tr("Each runs in turn, with the same settings and faults."), {},
               {{"start", tr("Start"), [this] { start(); }}});
}

void CompareView::start() {
  Scenario scenario = workspace_->scenario();
  scenario.mode = live_->isChecked() ? Mode::live : Mode::step;
  if (scenario.mode == Mode::live) scenario.schedule.clear();
  adopt(nullptr, {});
  banner_->say(Tone::plain, tr("Running each…"), {}, {},
               {{"stop", tr("Stop"), [this] { stop(); }}});
  jobs_.start([this, scenario, locks = picker_->chosen(),
               program = workspace_->program](const Jobs::Context& job) {
    const auto result = std::make_shared<const Comparison>(
        Runner(program, std::nullopt).runEach(scenario, locks, job.stop), namesOf(locks));
    return [this, result, timelines = timelinesOf(result)] { adopt(result, timelines); };
  });
}

void CompareView::adopt(const std::shared_ptr<const Comparison>& result,
                        const std::vector<std::shared_ptr<TimelineData>>& timelines) {
  playhead_.pause();
  std::shared_ptr<const Comparison> old = std::exchange(result_, result);
  diffChoice_->clear();
  QStringList headings{QString()};
  for (std::size_t index = 0; index < strips_.size(); ++index) {
    const Strip& strip = strips_.at(index);
    strip.panel->setVisible(index < timelines.size());
    strip.timeline->setData(index < timelines.size() ? timelines[index] : nullptr);
    if (index >= timelines.size()) continue;
    headings << qt(result->names[index]);
    strip.name->setText(headings.back());
    if (index > 0)
      diffChoice_->addItem(QString("%1 → %2").arg(headings[headings.size() - 2], headings.back()));
  }
  totals_->fill(headings, {160}, result ? static_cast<int>(result->totals.size()) : 0,
                [this, result](int row, int column) {
                  const TotalsRow& totals = result->totals.at(row);
                  if (column == 0)
                    return TableCell{qt(totals.heading), workspace_->look.colors().faint};
                  const bool bad = totals.bad.at(column - 1);
                  return TableCell{(bad ? "✗ " : "") + qt(totals.cells.at(column - 1)),
                                   bad ? workspace_->look.colors().bad : QColor()};
                });
  jobs_.dispose(std::move(old));
  stage_->setVisible(result != nullptr);
  // Of Live runs it is the table, with its throughput and waits, that says the most.
  const int tableShare = result && !result->alignment ? 54 : 40;
  share(*stage_, 100 - tableShare, tableShare);
  diffChoice_->setVisible(diffChoice_->count() > 1);
  presentDiff();
  const int length =
      result && result->alignment ? static_cast<int>(result->alignment->length()) : 0;
  playhead_.reset(length, result ? result->partingPosition().value_or(length) : 0);
}

void CompareView::present() {
  if (!result_) return;
  for (std::size_t index = 0; index < result_->runs.size(); ++index) presentStrip(index);
  const Banner::Offer again{"retry", tr("Run again"), [this] { start(); }};
  for (const Run& run : result_->runs) {
    if (run.caveats.failure.empty()) continue;
    banner_->say(Tone::bad, tr("The run of %1 was cut short.").arg(qt(codeNameOf(run.settings))),
                 asSentence(qt(run.caveats.failure)), {}, {again});
    return;
  }
  if (!result_->alignment) {
    banner_->say(Tone::plain, tr("One run of each, on real threads"),
                 tr("Threads never run the same way twice, so another run may differ."), {},
                 {again});
    return;
  }
  const QString doubts = doubtsOn(*result_);
  const QString aside = tr("step %1 of %2").arg(playhead_.position()).arg(playhead_.length());
  if (const auto& parting = result_->alignment->parting()) {
    const auto position = static_cast<int>(parting->position);
    std::vector<Banner::Offer> offers;
    if (position != playhead_.position())
      offers.push_back(
          {"parting", tr("Go there"), [this, position] { playhead_.moveTo(position); }});
    banner_->say(Tone::question, tr("They first differ at step %1.").arg(position),
                 qt(parting->sentence) + doubts, aside, std::move(offers));
  } else {
    banner_->say(Tone::plain, tr("Every worker has the same outcome in each."),
                 tr("This scenario does not tell them apart. Check may.") + doubts, aside);
  }
}

void CompareView::presentStrip(std::size_t index) {
  const Strip& strip = strips_.at(index);
  const Run& run = result_->runs[index];
  std::string account = verdictSentence(run);
  bool bad = !run.violations.empty();
  if (result_->alignment) {
    const std::size_t position = playhead_.position();
    const std::size_t moves = result_->alignment->movesAt(index, position);
    strip.timeline->placeCursor(static_cast<double>(position));
    if (moves == 0 || moves == result_->alignment->movesAt(index, position - 1)) {
      account = moves == 0 ? "" : tr("No move of this run at this step.").toStdString();
      bad = false;
    } else if (run.moves[moves - 1].move.kind != MoveKind::end) {
      const auto broken = run.violationsIn(run.eventsAfter(moves - 1), run.eventsAfter(moves));
      bad = !broken.empty();
      account =
          bad ? explain(run.events, broken.front()).headline
              : narrate(run, moves - 1, run.sceneAfter(run.eventsAfter(moves - 1)).judgeState);
    }
  }
  strip.account->setWholeText(qt(account));
  setTone(strip.account, bad ? Tone::bad : Tone::plain);
}

void CompareView::presentDiff() {
  if (!result_) return;
  const Colors& colors = workspace_->look.colors();
  const std::array<std::pair<const char*, QColor>, 3> signs{
      {{"  ", {}}, {"− ", colors.bad}, {"+ ", colors.accent}}};
  const auto listing = [&](int run) {
    return Listing::ofDifference(result_->runs.at(run).settings);
  };
  std::vector<CodeView::Line> lines;
  for (const DiffLine& line :
       codeDiff(listing(diffChoice_->currentIndex()), listing(diffChoice_->currentIndex() + 1))) {
    const auto& [sign, color] = signs.at(static_cast<std::size_t>(line.change));
    lines.push_back({sign + qt(line.line.text), line.line.isHeading, color});
  }
  diff_->setLines(std::move(lines));
}

void CompareView::goToNextViolation() {
  std::set<int> positions;
  for (const TimelineView* timeline : timelines()) {
    for (const auto& flags : timeline->timelineData()->flags) {
      for (const TimelineData::Flag& flag : flags) positions.insert(qRound(flag.at));
    }
  }
  const auto later = positions.upper_bound(playhead_.position());
  if (!positions.empty()) playhead_.moveTo(later != positions.end() ? *later : *positions.begin());
}

std::vector<TimelineView*> CompareView::timelines() const {
  std::vector<TimelineView*> shown;
  for (std::size_t index = 0; result_ && index < result_->runs.size(); ++index)
    shown.push_back(strips_.at(index).timeline);
  return shown;
}

View::Writer CompareView::handout() const {
  if (!result_) return {};
  return [result = result_] { return comparisonHandout(result); };
}

}  // namespace locklab::ui
