#include "step_page/commentary.hpp"

#include "base/sentences.hpp"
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

Commentary opening(const Run& run, const Scenario& scenario, const std::string& question,
                   bool hidesTitle) {
  const QString title = qt(scenario.title.empty() ? codeNameOf(run.settings) : scenario.title);
  if (question.empty() && !scenario.review.empty()) {
    return {
        Tone::question, title,
        Commentary::tr("The lesson's own words are hidden, as they were written for another "
                       "run; you can review them when you save. Press Next to follow the run.")};
  }
  if (!question.empty() && hidesTitle)
    return {Tone::question, qt(question), Commentary::tr("Decide, then press Next to see.")};
  if (!question.empty())
    return {Tone::question, qt(question), Commentary::tr("%1. Press Next to see.").arg(title)};
  return {Tone::question, title,
          Commentary::tr("Press Next to follow the run, or step a worker yourself.")};
}

Commentary ending(const Moment& moment, const Scenario& scenario, bool onScript,
                  const Workspace& workspace, const std::string& conclusion) {
  const Run& run = *moment.run;
  Commentary result =
      Commentary::verdictOn(run, onScript ? workspace.curedBy(scenario, run) : InvariantSet());
  Names sentences{totalsSentence(run)};
  if (!moment.violations().empty()) {
    const Explanation explanation = explain(run.events, moment.violations().front());
    result = {Tone::bad, qt(explanation.headline)};
    sentences = {explanation.sentence};
  }
  if (!conclusion.empty()) sentences = {conclusion};
  const Names notes = run.notes();
  sentences.insert(sentences.end(), notes.begin(),
                   notes.begin() + std::min<std::ptrdiff_t>(std::ssize(notes), 3));
  result.body = qt(joinedSentences(sentences));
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

std::string Commentary::authorsWords(const Moment& moment, const Scenario& scenario,
                                     bool onScript) {
  if (moment.position == 0) return scenario.question;
  if (!moment.scene.over) return scenario.sayAt(*moment.run, moment.position - 1);
  return onScript && scenario.concludes(*moment.run) ? scenario.conclusion : "";
}

Commentary Commentary::of(const Moment& moment, const Scenario& scenario, bool onScript,
                          const Workspace& workspace, const std::string& words) {
  const Run& run = *moment.run;
  if (moment.position == 0) return opening(run, scenario, words, workspace.hidesTitle());
  if (moment.scene.over) return ending(moment, scenario, onScript, workspace, words);
  if (moment.isLast() && !run.caveats.failure.empty()) {
    return {Tone::bad, tr("The run was cut short here."), asSentence(qt(run.caveats.failure))};
  }
  if (moment.violations().empty()) {
    return {Tone::plain, qt(narrate(run, moment.position - 1, moment.before.judgeState)),
            qt(words.empty() ? commandOf(moment) : words)};
  }
  const Explanation explanation = explain(run.events, moment.violations().front());
  return {Tone::bad, qt(explanation.headline), qt(words.empty() ? explanation.sentence : words)};
}

}  // namespace locklab::ui
