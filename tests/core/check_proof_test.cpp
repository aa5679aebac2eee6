#include "check/breadth_first.hpp"
#include "check/check.hpp"
#include "check/proof.hpp"
#include "core/generators.hpp"
#include "locks/redlock.hpp"

namespace locklab::test {
namespace {

enum class Flaw : std::uint8_t { none, plainDel, skipsServer, noTtl, noMajority, lateDel };

/// Redlock on three servers, so that the search without a proof stays small.
template <Flaw Kind>
struct Majority : locks::Redlock {
  using Redlock::Redlock;

  Task<bool> attempt() override {
    const auto start = me.history().size();
    co_await startTimer(lease - Millis{1});
    int granted = 0;
    for (int n = 1; n <= 3; ++n) {
      Reply set;
      if (Kind == Flaw::noTtl) {
        set = co_await server(n, "SET", key, token, "NX");
      } else {
        set = co_await server(n, "SET", key, token, "NX", "PX", lease);
      }
      if (set.ok()) ++granted;
      keepOnly(start, n, granted);
    }
    const Reply valid = co_await timeIsLeft();
    if (granted >= (Kind == Flaw::noMajority ? 1 : 2) && valid.ok()) co_return true;
    keepOnly(start, 0, 0);
    co_await release();
    co_return false;
  }

  Task<> release() override {
    const Script ifMine{"DEL if mine",
                        "if redis.call('GET', KEYS[1]) == ARGV[1] then "
                        "return redis.call('DEL', KEYS[1]) end"};
    // It looks harmless until a release has finished, long after the proof first sees it.
    const Script afterFirst{"DEL if mine, or after a release",
                            "if redis.call('GET', KEYS[1]) == ARGV[1] or redis.call('GET', 'done') "
                            "then return redis.call('DEL', KEYS[1]) end"};
    const auto start = me.history().size();
    for (int n = Kind == Flaw::skipsServer ? 3 : 1; n <= 3; ++n) {
      if (Kind == Flaw::plainDel) {
        co_await server(n, "DEL", key);
      } else {
        const Script& script = Kind == Flaw::lateDel ? afterFirst : ifMine;
        co_await server(n, "EVAL", script, 1, key, token);
      }
      keepOnly(start, n, 0);
    }
    if (Kind == Flaw::lateDel) co_await server(1, "SET", "done", 1);
  }
};

template <Flaw Kind>
LockKindPtr majority() {
  return describeLock<Majority<Kind>>("majority", "", {.servers = 3});
}

struct Compared {
  InvariantSet inDoubt;
  InvariantSet broken;
  std::size_t proofStates = 0;
  std::size_t plainStates = 0;
};

/// Each runs alone and to its end, so that neither can cover up for the other.
Compared proofAndPlainSearch(Lab& lab, const Settings& settings, FaultBudget budget,
                             bool mergesZones) {
  const CheckControl control;
  LimitGuard guard(control);
  SearchLab searchLab(lab, settings, guard);
  const bool retries = settings.wait > Millis{};
  Model model(searchLab, settings, budget, {.freeRetries = retries}, {.stretchesTime = true});
  Proof proof(model, model.initial(), mergesZones);
  while (!proof.isExhausted()) proof.exploreOne();

  Model plainModel(searchLab, settings, budget, {.freeRetries = retries, .sharedEffects = false},
                   {.stretchesTime = true});
  BreadthFirst plain(plainModel, plainModel.initial(), true);
  while (!plain.isExhausted()) plain.exploreOne();
  return {proof.inDoubt(), plain.broken(), proof.states(), plain.states()};
}

TEST(ProofProperty, DoubtsWhateverTheSearchWithoutItsReductionsBreaks) {
  Lab lab(serverUnderTest());
  InvariantSet everBroken;
  InvariantSet everProven;
  std::size_t proofStates = 0;
  std::size_t plainStates = 0;
  EXPECT_EQ("", counterexampleTo(40, [&] {
              Settings settings = pickSettings(
                  pickOne<LockKindPtr>({majority<Flaw::none>(), majority<Flaw::plainDel>(),
                                        majority<Flaw::skipsServer>(), majority<Flaw::noTtl>(),
                                        majority<Flaw::noMajority>(), majority<Flaw::lateDel>()}),
                  3);
              settings.rounds = 1;
              settings.redos = 0;
              FaultBudget budget{pickNumber(0, 1), pickNumber(0, 1), pickNumber(0, 2) / 2};
              if (pickNumber(0, 1) == 0) addServerTrouble(settings, budget);
              if (budget.stalls + budget.ofServers() > 0) settings.workers = 2;
              // Snapshots and replicas have timers of their own, which a stall would multiply.
              if (settings.persistence == Persistence::rdb || budget.failovers > 0)
                budget.stalls = 0;
              const bool mergesZones = pickNumber(0, 1) == 1;
              const Compared found = proofAndPlainSearch(lab, settings, budget, mergesZones);
              RC_ASSERT(namesOf(found.broken & ~found.inDoubt) == Names{});
              everBroken |= found.broken;
              everProven |= judgedIn(settings) & ~found.inDoubt;
              proofStates += found.proofStates;
              plainStates += found.plainStates;
            }));
  EXPECT_EQ(everBroken, judgedIn(defaultSettings()));
  EXPECT_EQ(everProven, judgedIn(defaultSettings()));
  EXPECT_LT(proofStates, plainStates);
}

TEST(ProofTest, ProvesNothingIfAStepThatItSkippedTurnsOutToMatter) {
  Lab lab(serverUnderTest());
  const Compared found =
      proofAndPlainSearch(lab, settingsFor(majority<Flaw::lateDel>(), 2), {0, 0}, false);
  EXPECT_TRUE(found.broken[indexOf(InvariantId::noMisDelete)]);
  EXPECT_TRUE(found.inDoubt.all());
}

TEST(ProofTest, RedlocksStateCountsAreAsPinned) {
  CheckLabs labs(serverUnderTest());
  const auto statesOf = [&](int workers, FaultBudget budget, Reductions reductions) {
    return check(labs, settingsFor("redlock", workers), budget, {}, reductions).states;
  };
  EXPECT_EQ(statesOf(3, {0, 0}, {.inertSteps = false, .mergedZones = false}), 40'678U);
  EXPECT_EQ(statesOf(3, {0, 0}, {}), 9'346U);
  EXPECT_EQ(statesOf(2, {1, 1}, {.mergedZones = false}), 30'050U);
  EXPECT_EQ(statesOf(2, {1, 1}, {}), 26'052U);
}

TEST(SharedEffectsProperty, ChangeNoStateAndNoVerdictOfCodeThatReadsTheTime) {
  CheckLabs labs(serverUnderTest());
  std::size_t sharedQuestions = 0;
  std::size_t plainQuestions = 0;
  EXPECT_EQ("", counterexampleTo(15, [&] {
              Settings settings = pickSettings(
                  builtInLock(pickOne<std::string>({"timestamp", "getset", "lua-release"})), 2);
              settings.rounds = 1;
              if (settings.lock->name == "lua-release")
                settings.workload =
                    workloadNamed(pickOne<std::string>({"cache-ahead", "cache-shed"}));
              const FaultBudget budget{pickNumber(0, 1), pickNumber(0, 1)};
              const CheckResult shared = check(labs, settings, budget);
              const CheckResult plain = check(labs, settings, budget, {}, {.sharedEffects = false});
              RC_ASSERT(std::ranges::count(plain.statuses, Status::unknown) == 0);
              RC_ASSERT(shared.statuses == plain.statuses);
              RC_ASSERT(shared.states == plain.states);
              sharedQuestions += shared.questions;
              plainQuestions += plain.questions;
            }));
  EXPECT_LT(sharedQuestions, plainQuestions);
}

}  // namespace
}  // namespace locklab::test
