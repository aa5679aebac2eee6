#include "check/check.hpp"

#include <algorithm>

#include "base/language.hpp"
#include "check/model.hpp"
#include "check/playback.hpp"
#include "check/sample.hpp"
#include "check/search.hpp"
#include "code/lock.hpp"
#include "oracle/naming.hpp"
#include "program/program_lock.hpp"
#include "step/player.hpp"
#include "story/wording.hpp"

namespace locklab {
namespace {

std::shared_ptr<const Run> confirmed(Lab& lab, const Settings& settings,
                                     const std::vector<Move>& way, std::size_t invariant) {
  for (const std::vector<Move>& moves : {renamedInOrder(way), way}) {
    std::optional<Run> run = playInStep(lab, settings, moves);
    if (run && run->scene.breaches.at(invariant) > 0) return std::make_shared<Run>(*std::move(run));
  }
  return nullptr;
}

/// The search stops only where one worker alone is seen to act differently. What rounding or a pair
/// of moments would bring about takes more stops, which few workers can afford.
void searchOtherMoments(SearchLab& lab, const CheckResult& result, SearchResult& found) {
  SearchTask task{result.settings,  result.budget,
                  found.reductions, {},
                  found.holding,    {.extraStops = 1, .mostWorkers = 2}};
  const SearchResult more = search(lab, task);
  found.holding = more.holding;
  found.failure = more.failure;
  found.states += more.states;
  for (std::size_t invariant = 0; invariant < mostInvariants; ++invariant) {
    if (more.ways.at(invariant)) found.ways.at(invariant) = more.ways.at(invariant);
  }
}

SearchResult searchAll(Lab& lab, SearchTask task, LimitGuard& guard, CheckResult& result) {
  using Moments = CheckResult::Moments;
  const bool ofProgram = runsProgram(result.settings);
  // A program keeps its own time, and its own count of attempts.
  if (ofProgram) task.reductions.relativeTime = task.reductions.freeRetries = false;
  SearchLab searchLab(lab, result.settings, guard);
  SearchResult found = search(searchLab, task);
  const bool exact = found.reductions.usesZones() || !task.reductions.skipsTime;
  if (!exact && !ofProgram && found.failure.empty() && found.holding.any())
    searchOtherMoments(searchLab, result, found);
  if (!exact && !found.failure.empty()) found.holding.reset();
  result.moments = ofProgram ? Moments::timers : Moments::thresholds;
  if (exact) result.moments = Moments::all;
  result.coversAnyRetry = exact && found.coversAnyRetry;
  result.anyoneServed = searchLab.seen.anyoneServed();
  result.states = found.states;
  result.questions = searchLab.oracle.questionsAsked();
  if (!searchLab.firstRedisError.empty() && found.failure.empty())
    result.notes.push_back(withPlainNames(searchLab.firstRedisError));
  return found;
}

void noteThatNobodyAcquires(Lab& lab, CheckResult& result) {
  result.notes.emplace_back(
      translated("No schedule lets any worker acquire the lock, so nothing is shown to hold."));
  Settings alone = result.settings;
  alone.workers = alone.rounds = 1;
  alone.wait = {};
  result.notes.push_back(firstFailedAttempt(playScenario(lab, {.settings = alone})));
}

}  // namespace

CheckResult unchecked(Settings settings, FaultBudget budget) {
  if (budget.failovers > 0 && settings.topology == Topology::single)
    settings.topology = Topology::replica;
  checkLayout(settings);
  CheckResult result{withoutFaults(std::move(settings)), budget};
  if (budget.evictions > 0 && result.settings.eviction == Eviction::noeviction) {
    result.notes.emplace_back(
        translated("The eviction policy is noeviction, so a shortage of memory removes no key."));
  }
  return result;
}

void confirm(CheckLabs& labs, InvariantId id, const std::vector<Move>& way, CheckResult& result) {
  auto& counterexample = result.counterexamples.at(indexOf(id));
  std::string trouble = translated("it did not happen again on a fresh server");
  try {
    counterexample = confirmed(labs.confirming.get(), result.settings, way, indexOf(id));
  } catch (const LabError& error) {
    labs.confirming.discard();
    trouble = error.what();
  }
  result.statuses.at(indexOf(id)) = counterexample ? Status::violated : Status::unknown;
  if (!counterexample) {
    result.unconfirmed.set(indexOf(id));
    result.notes.push_back(translated("A schedule broke {}, but {}.", invariant(id).name, trouble));
  }
}

std::string CheckResult::bounds() const {
  Names faults{translatedPlural("{} stall", "{} stalls", budget.stalls),
               translatedPlural("{} crash", "{} crashes", budget.crashes),
               translatedPlural("{} error", "{} errors", budget.errors)};
  if (budget.restarts > 0)
    faults.push_back(translatedPlural("{} restart", "{} restarts", budget.restarts));
  if (budget.evictions > 0)
    faults.push_back(
        translatedPlural("{} shortage of memory", "{} shortages of memory", budget.evictions));
  if (budget.clockJumps > 0)
    faults.push_back(translatedPlural("{} clock jump", "{} clock jumps", budget.clockJumps));
  if (budget.lostReplies > 0)
    faults.push_back(translatedPlural("{} lost reply", "{} lost replies", budget.lostReplies));
  if (budget.lateRequests > 0)
    faults.push_back(translatedPlural("{} late request", "{} late requests", budget.lateRequests));
  if (budget.failovers > 0)
    faults.push_back(translatedPlural("{} failover", "{} failovers", budget.failovers));
  Names parts = settingsInBrief(settings);
  if (settings.rounds == 1)
    parts.insert(parts.begin() + 1, translatedPlural("{} round", "{} rounds", 1));
  parts.push_back(translated("at most {}", listed(faults)));
  if (moments == Moments::all) parts.push_back(translated("at any millisecond"));
  if (moments == Moments::thresholds) {
    parts.push_back(
        samples == 0 ? translated("the code reads the time, so the clock stops at each timer, "
                                  "wherever the code starts to act differently")
                     : translatedPlural(
                           "the code reads the time, so the clock stops at each timer, wherever "
                           "the code starts to act differently, and at random in {} more schedule",
                           "the code reads the time, so the clock stops at each timer, wherever "
                           "the code starts to act differently, and at random in {} more schedules",
                           static_cast<std::int64_t>(samples)));
  }
  if (moments == Moments::timers) {
    parts.push_back(
        translatedPlural("the clock stops at each timer of the program and of its keys, and at "
                         "random in {} more schedule",
                         "the clock stops at each timer of the program and of its keys, and at "
                         "random in {} more schedules",
                         static_cast<std::int64_t>(samples)));
  }
  if (coversAnyRetry) parts.push_back(translated("what holds does so for any retry and any wait"));
  return joined(parts, " · ");
}

std::string CheckResult::effort() const {
  const double seconds = fractionalMillis(elapsed) / 1000;
  if (moments == Moments::none && samples > 0) {
    return translatedPlural("{} random schedule, in {:.2f} s.", "{} random schedules, in {:.2f} s.",
                            static_cast<std::int64_t>(samples), seconds);
  }
  return translated(
      "{} and {} to Redis, in {:.2f} s.",
      translatedPlural("{} state", "{} states", static_cast<std::int64_t>(states)),
      translatedPlural("{} question", "{} questions", static_cast<std::int64_t>(questions)),
      seconds);
}

Names CheckResult::failures() const {
  Names words;
  for (const Invariant& rule : invariantsIn(violatedIn(statuses)))
    words.push_back(translation(rule.failure));
  if (!words.empty() && std::ranges::count(statuses, Status::unknown) > 0)
    words.emplace_back(translated("maybe more"));
  return words;
}

std::shared_ptr<const Run> CheckResult::fullestCounterexample() const {
  return std::ranges::max(counterexamples, {}, [](const auto& run) {
    return run ? violatedIn(run->statuses()).count() : 0;
  });
}

namespace {

void searchAndConfirm(CheckLabs& labs, Reductions reductions, const CheckControl& control,
                      CheckResult& result) {
  const Settings& settings = result.settings;
  LimitGuard guard(control);
  Lab& lab = labs.asked.get();
  const auto confirmWay = [&](std::size_t invariant, const std::vector<Move>& way) {
    const auto id = static_cast<InvariantId>(invariant);
    confirm(labs, id, way, result);
    const auto& run = result.counterexamples.at(invariant);
    if (run && control.onCounterexample) control.onCounterexample(id, *run);
  };
  SearchResult found;
  try {
    SearchTask task{settings, result.budget, reductions};
    // A program's search is slow, so it is worth showing each counterexample at once.
    if (runsProgram(settings)) task.onWay = confirmWay;
    found = searchAll(lab, task, guard, result);
    for (std::size_t invariant = 0; invariant < mostInvariants; ++invariant) {
      const auto& way = found.ways.at(invariant);
      if (way && !task.onWay) confirmWay(invariant, *way);
    }
    if (found.failure.empty() && found.holding.any() &&
        result.moments != CheckResult::Moments::all) {
      sampleInto(labs, {.schedules = 20, .mostWorkers = 3}, guard, result);
    }
  } catch (const LabError& error) {
    found.failure = error.what();
    found.holding.reset();
  } catch (const std::bad_alloc& error) {
    found = {.failure = causeOf(error)};
  }
  if (!found.failure.empty()) {
    result.serverFailed = !guard.hasStopped();
    if (result.serverFailed) labs.asked.discard();
    result.notes.push_back(
        translated("The search is incomplete: {}.", withPlainNames(found.failure)));
  } else if (!result.anyoneServed) {
    noteThatNobodyAcquires(lab, result);
  }
  for (const Invariant& rule : invariantsIn(found.holding)) {
    Status& status = result.statuses.at(indexOf(rule.id));
    if (status == Status::unknown && result.anyoneServed && mayHold(settings) &&
        !result.unconfirmed[indexOf(rule.id)])
      status = Status::holds;
  }
  result.elapsed = guard.elapsed();
}

}  // namespace

CheckResult check(CheckLabs& labs, const Settings& settings, FaultBudget budget,
                  const CheckControl& control, Reductions reductions) {
  if (const int most = mostCheckedWorkers(settings); settings.workers > most) {
    throw InputError(
        translated("an exhaustive check takes at most {} workers that are not all alike, not {}; "
                   "sample random schedules instead (--sample)",
                   most, settings.workers));
  }
  CheckResult result = unchecked(settings, budget);
  if (settings.workload->version.usesLock && !settings.lock->beyondCheck.empty()) {
    result.notes.push_back(
        translated("This lock cannot be checked: {}.", translation(settings.lock->beyondCheck)));
    return result;
  }
  return untilProgramIsKnown(settings, [&] {
    CheckResult attempt = result;
    const std::string why = runsProgram(settings) ? whyProgramIsBeyondCheck(settings, budget) : "";
    if (why.empty()) searchAndConfirm(labs, reductions, control, attempt);
    if (!why.empty()) attempt.notes.push_back(why);
    return attempt;
  });
}

}  // namespace locklab
