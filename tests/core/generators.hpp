#pragma once

#include <rapidcheck.h>
#include <rapidcheck/detail/TestListenerAdapter.h>

#include <sstream>

#include "check/reductions.hpp"
#include "formats/phrases.hpp"
#include "support/lab_helpers.hpp"

namespace locklab::test {

inline std::int64_t numberFromEnvironment(const char* name, std::int64_t usual) {
  const char* text = secure_getenv(name);
  return text != nullptr ? parseInteger(text).value_or(usual) : usual;
}

/// Runs a property from a fixed seed, or that of LOCKLAB_TEST_SEED. Empty if it held, and else the
/// shrunk counterexample.
template <class Property>
std::string counterexampleTo(int cases, const Property& property) {
  rc::detail::TestParams params;
  params.seed = numberFromEnvironment("LOCKLAB_TEST_SEED", 2027);
  params.maxSuccess = cases;
  rc::detail::TestListenerAdapter quiet;
  const auto result =
      rc::detail::checkTestable(property, rc::detail::TestMetadata{}, params, quiet);
  if (result.template is<rc::detail::SuccessResult>()) return {};
  std::ostringstream report;
  report << "LOCKLAB_TEST_SEED=" << params.seed << "\n";
  rc::detail::printResultMessage(result, report);
  return report.str();
}

/// From `least` to `most`, at any size.
inline int pickNumber(int least, int most) {
  return *rc::gen::resize(rc::kNominalSize, rc::gen::inRange(least, most + 1));
}

template <class Choice>
Choice pickOne(const std::vector<Choice>& choices) {
  return choices.at(pickNumber(0, static_cast<int>(choices.size()) - 1));
}

/// Small settings whose timers often fall on one another.
inline Settings pickSettings(LockKindPtr lock, int mostWorkers) {
  Settings settings = settingsFor(std::move(lock), pickNumber(2, mostWorkers));
  settings.rounds = settings.workers == 2 ? pickNumber(1, 2) : 1;
  settings.lease = Millis{pickOne<int>({250, 99, 100, 199, 50, 1000, pickNumber(2, 400)})};
  settings.work = Millis{pickOne<int>({100, 0, 50, 300, pickNumber(1, 400)})};
  settings.wait = Millis{pickOne<int>({0, 100, 200})};
  settings.unlock = static_cast<Unlock>(pickNumber(0, 2));
  settings.redos = pickNumber(0, 1);
  return settings;
}

/// Adds one or two faults of the servers to a budget, and gives the settings the servers for them.
inline void addServerTrouble(Settings& settings, FaultBudget& budget) {
  settings.eviction = static_cast<Eviction>(pickNumber(0, 2));
  ++(budget.*pickOne<int FaultBudget::*>({&FaultBudget::restarts, &FaultBudget::evictions,
                                          &FaultBudget::clockJumps, &FaultBudget::clockJumps,
                                          &FaultBudget::lostReplies, &FaultBudget::failovers}));
  budget.restarts += pickNumber(0, 2) / 2;
  if (budget.failovers > 0 || settings.lock->traits.needsReplica) {
    settings.topology = Topology::replica;
  } else {
    settings.persistence = static_cast<Persistence>(pickNumber(0, 2));
  }
}

/// Small settings, and a budget that they have the servers for.
inline std::pair<Settings, FaultBudget> pickServerTrouble(const LockKindPtr& lock) {
  Settings settings = settingsFor(lock, 2);
  settings.wait = Millis{pickOne<int>({0, 100})};
  FaultBudget budget{0, 0};
  addServerTrouble(settings, budget);
  return {settings, budget};
}

/// Zones are held to a search of every millisecond by a test of their own.
inline Reductions zonesAlone() {
  Reductions reductions = Reductions::none();
  reductions.zones = reductions.relativeTime = reductions.skipsTime = true;
  return reductions;
}

/// Lines of a schedule, in the workload's terms and as single moves, with faults within a budget.
inline rc::Gen<Names> schedules(int workers, FaultBudget budget) {
  const auto who = rc::gen::map(rc::gen::resize(rc::kNominalSize, rc::gen::inRange(0, workers)),
                                [](int index) { return nameOf(workerAt(index)); });
  const auto point = rc::gen::element<std::string>(
      "until it is inside", "through its first acquire command", "until its write",
      "through its read", "until its first release command", "until its last release command",
      "to its end");
  const auto what =
      rc::gen::element<std::string>("run", "run", "run", "stall", "stall", "crash", "fail", "step",
                                    "arrive", "resume", "advance", "expire", "expire");
  const auto lines =
      rc::gen::container<std::vector<std::tuple<std::string, std::string, std::string>>>(
          rc::gen::tuple(what, who, point));
  return rc::gen::map(rc::gen::resize(14, lines), [budget](const auto& drawn) {
    Names schedule;
    std::map<std::string, int> left{
        {"stall", budget.stalls}, {"crash", budget.crashes}, {"fail", budget.errors}};
    for (const auto& [verb, worker, place] : drawn) {
      const bool isFault = left.contains(verb);
      if (isFault || verb == "run") schedule.push_back(joined({"run", worker, place}, " "));
      if (verb == "advance") {
        schedule.emplace_back("advance the clock");
      } else if (verb == "expire") {
        schedule.emplace_back("wait until the lock expires");
      } else if (isFault ? left[verb]-- > 0 : verb != "run") {
        schedule.push_back(joined({verb, worker}, " "));
      }
    }
    return schedule;
  });
}

/// Lines that do not fit are skipped, and the run is played to its end.
inline Run playLines(Lab& lab, const Settings& settings, const Names& lines) {
  Scenario scenario{.settings = settings, .adapted = true};
  for (const std::string& line : lines) scenario.schedule.push_back(parseDirective(line));
  return playScenario(lab, scenario);
}

/// Lock files put together from sound and unsound parts.
std::string pickLockFile(bool mayReadTime);

inline LockKindPtr pickLock(bool mayReadTime = true) {
  if (pickNumber(0, 2) == 0) {
    std::vector<LockKindPtr> locks = builtInLocks();
    std::erase_if(locks,
                  [&](const LockKindPtr& lock) { return lock->traits.readsClock && !mayReadTime; });
    LockKindPtr lock = pickOne(locks);
    RC_LOG() << lock->name << '\n';
    return lock;
  }
  const std::string text = pickLockFile(mayReadTime);
  RC_LOG() << text;
  return lockFromText(text);
}

}  // namespace locklab::test
