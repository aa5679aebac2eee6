#include "step_page/commentary.hpp"

#include "code/lock.hpp"
#include "code/workload.hpp"
#include "common/banner.hpp"
#include "common/verdict_panel.hpp"
#include "story/narration.hpp"
#include "story/wording.hpp"

namespace locklab::ui {
namespace {

std::string commandOf(const Moment& moment) {
  for (std::size_t index = moment.firstEvent; index < moment.endEvent; ++index) {
    if (const Event& event = moment.run->events[index]; event.kind == EventKind::command)
      return describe(event);
  }
  return {};
}

Commentary opening(const Run& run, const Scenario& scenario, bool hidesTitle) {
  const QString title = qt(scenario.title.empty() ? codeNameOf(run.settings) : scenario.title);
  if (scenario.question.empty() && !scenario.review.empty()) {
    return {
        Tone::question, title,
        Commentary::tr("The lesson's own words are hidden, as they were written for another "
                       "run; you can review them when you save. Press Next to follow the run.")};
  }
  if (!scenario.question.empty() && hidesTitle)
    return {Tone::question, qt(scenario.question),
            Commentary::tr("Decide, then press Next to see.")};
  if (!scenario.question.empty())
    return {Tone::question, qt(scenario.question),
            Commentary::tr("%1. Press Next to see.").arg(title)};
  return {Tone::question, title,
          Commentary::tr("Press Next to follow the run, or step a worker yourself.")};
}

Commentary ending(const Moment& moment, const Scenario& scenario, bool onScript,
                  const Workspace& workspace) {
  const Run& run = *moment.run;
  Commentary result =
      Commentary::verdictOn(run, onScript ? workspace.curedBy(scenario, run) : InvariantSet());
  Names sentences{totalsSentence(run)};
  if (!moment.violations().empty()) {
    const Explanation explanation = explain(run.events, moment.violations().front());
    result = {Tone::bad, qt(explanation.headline)};
    sentences = {explanation.sentence};
  }
  if (onScript && scenario.concludes(run)) sentences = {scenario.conclusion};
  const Names notes = run.notes();
  sentences.insert(sentences.end(), notes.begin(),
                   notes.begin() + std::min<std::ptrdiff_t>(std::ssize(notes), 3));
  result.body = qt(joined(sentences, " "));
  return result;
}

}  // namespace

Commentary Commentary::verdictOn(const Run& run, InvariantSet cured) {
  if (cured.none() || run.verdict() != Verdict::violated)
    return {toneOf(run.verdict()), qt(verdictSentence(run))};
  return {Tone::plain,
          tr("In this run, %1 held; %2 did not.")
              .arg(qt(listed(namesOf(cured))), qt(listed(namesOf(violatedIn(run.statuses())))))};
}

Commentary Commentary::of(const Moment& moment, const Scenario& scenario, bool onScript,
                          const Workspace& workspace) {
  const Run& run = *moment.run;
  if (moment.position == 0) return opening(run, scenario, workspace.hidesTitle());
  if (moment.scene.over) return ending(moment, scenario, onScript, workspace);
  if (moment.isLast() && !run.caveats.failure.empty()) {
    return {Tone::bad, tr("The run was cut short here."), asSentence(qt(run.caveats.failure))};
  }
  const std::string say = scenario.sayAt(run, moment.position - 1);
  if (moment.violations().empty()) {
    return {Tone::plain, qt(narrate(run, moment.position - 1, moment.before.judgeState)),
            qt(say.empty() ? commandOf(moment) : say)};
  }
  const Explanation explanation = explain(run.events, moment.violations().front());
  return {Tone::bad, qt(explanation.headline), qt(say.empty() ? explanation.sentence : say)};
}

}  // namespace locklab::ui
