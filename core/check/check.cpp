#include "check/check.hpp"

#include <fmt/format.h>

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
      "No schedule lets any worker acquire the lock, so nothing is shown to hold.");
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
        "The eviction policy is noeviction, so a shortage of memory removes no key.");
  }
  return result;
}

void confirm(CheckLabs& labs, InvariantId id, const std::vector<Move>& way, CheckResult& result) {
  auto& counterexample = result.counterexamples.at(indexOf(id));
  std::string trouble = "it did not happen again on a fresh server";
  try {
    counterexample = confirmed(labs.confirming.get(), result.settings, way, indexOf(id));
  } catch (const LabError& error) {
    labs.confirming.discard();
    trouble = error.what();
  }
  result.statuses.at(indexOf(id)) = counterexample ? Status::violated : Status::unknown;
  if (!counterexample) {
    result.unconfirmed.set(indexOf(id));
    result.notes.push_back(
        fmt::format("A schedule broke {}, but {}.", invariant(id).name, trouble));
  }
}

std::string CheckResult::bounds() const {
  Names faults{counted(budget.stalls, "stall"), counted(budget.crashes, "crash", "crashes"),
               counted(budget.errors, "error")};
  const auto add = [&](int count, const char* one, const char* many = "") {
    if (count > 0) faults.push_back(counted(count, one, many));
  };
  add(budget.restarts, "restart");
  add(budget.evictions, "shortage of memory", "shortages of memory");
  add(budget.clockJumps, "clock jump");
  add(budget.lostReplies, "lost reply", "lost replies");
  add(budget.failovers, "failover");
  std::string text = fmt::format("{} · at most {}", summaryOf(settings), listed(faults));
  if (settings.rounds == 1) text.insert(text.find(" · "), " · 1 round");
  if (moments == Moments::all) text += " · at any millisecond";
  if (moments == Moments::thresholds) {
    text += fmt::format(
        " · the code reads the time, so the clock stops at each timer, wherever the code starts to "
        "act differently, and at random in {}",
        counted(static_cast<std::int64_t>(samples), "more schedule"));
    if (samples == 0) text.erase(text.rfind(", and at random"));
  }
  if (moments == Moments::timers) {
    text += " · " + translatedPlural(
                        "the clock stops at each timer of the program and of its keys, and at "
                        "random in {} more schedule",
                        "the clock stops at each timer of the program and of its keys, and at "
                        "random in {} more schedules",
                        static_cast<std::int64_t>(samples));
  }
  if (coversAnyRetry) text += " · what holds does so for any retry and any wait";
  return text;
}

std::string CheckResult::effort() const {
  const auto count = [](std::size_t number, const char* what) {
    return counted(static_cast<std::int64_t>(number), what);
  };
  return fmt::format(
      "{}, in {:.2f} s.",
      moments == Moments::none && samples > 0
          ? count(samples, "random schedule")
          : count(states, "state") + " and " + count(questions, "question") + " to Redis",
      fractionalMillis(elapsed) / 1000);
}

Names CheckResult::failures() const {
  Names words;
  for (const Invariant& rule : invariantsIn(violatedIn(statuses))) words.emplace_back(rule.failure);
  if (!words.empty() && std::ranges::count(statuses, Status::unknown) > 0)
    words.emplace_back("maybe more");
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
    result.notes.push_back("The search is incomplete: " + withPlainNames(found.failure) + ".");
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
        fmt::format("an exhaustive check takes at most {} workers that are not all alike, not {}; "
                    "sample random schedules instead (--sample)",
                    most, settings.workers));
  }
  CheckResult result = unchecked(settings, budget);
  if (settings.workload->version.usesLock && !settings.lock->beyondCheck.empty()) {
    result.notes.push_back("This lock cannot be checked: " + settings.lock->beyondCheck + ".");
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
