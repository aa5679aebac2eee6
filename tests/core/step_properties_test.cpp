#include <algorithm>
#include "core/generators.hpp"
#include "formats/replay.hpp"
#include "formats/scenario_file.hpp"
#include "locks/lua_release.hpp"
#include "step/adversary.hpp"

namespace locklab::test {
namespace {

class Guarantees : public testing::TestWithParam<ReferenceCell> {};

TEST_P(Guarantees, HoldOnGeneratedSchedulesAndEachListedViolationIsFound) {
  const ReferenceCell& cell = GetParam();
  Lab lab(serverUnderTest());
  std::int64_t served = 0;
  const auto broken = [&] {
    const locklab::Run run = playLines(lab, cell.settings, *schedules(3, cell.budget));
    RC_ASSERT(run.scene.over);
    served += run.scene.totals.writes;
    return violatedNames(run.statuses());
  };
  EXPECT_EQ(counterexampleTo(120,
                             [&] {
                               for (const std::string& name : broken())
                                 RC_ASSERT(std::ranges::count(cell.violated, name) == 1);
                             }),
            "");
  EXPECT_GT(served, 100);
  for (const std::string& name : cell.violated) {
    EXPECT_THAT(counterexampleTo(5000,
                                 [&] {
                                   if (std::ranges::count(broken(), name) > 0)
                                     RC_FAIL("found " + name);
                                 }),
                HasSubstr("found " + name));
  }
}

INSTANTIATE_TEST_SUITE_P(Reference, Guarantees, testing::ValuesIn(referenceCells()),
                         [](const auto& each) {
                           return testName(each.param.lock + "_" + each.param.adversity);
                         });

locklab::Run pickRun(Lab& lab) {
  const Settings settings = pickSettings(pickLock(), 4);
  return playLines(lab, settings, *schedules(settings.workers, {2, 1, 1}));
}

TEST(StepProperty, TheSameScheduleGivesIdenticalEvents) {
  Lab lab(serverUnderTest());
  Lab other(serverUnderTest());
  EXPECT_EQ(counterexampleTo(150,
                             [&] {
                               locklab::Run run = pickRun(lab);
                               run.caveats.notes.clear();
                               RC_ASSERT(traceText(playMoves(other, run.settings,
                                                             run.schedule())) == traceText(run));
                             }),
            "");
}

TEST(StepProperty, TheSameSeedGivesIdenticalEventsAndFaults) {
  Lab lab(serverUnderTest());
  std::int64_t faults = 0;
  EXPECT_EQ(counterexampleTo(60,
                             [&] {
                               Scenario scenario{.settings = pickSettings(pickLock(), 4),
                                                 .seed = *rc::gen::arbitrary<std::uint32_t>()};
                               scenario.settings.stallRate = scenario.settings.errorRate =
                                   scenario.settings.crashRate = 5;
                               const locklab::Run run = playScenario(lab, scenario);
                               faults += countOf(run, EventKind::stalled) *
                                         countOf(run, EventKind::crashed);
                               RC_ASSERT(run.scene.over);
                               RC_ASSERT(traceText(playScenario(lab, scenario)) == traceText(run));
                             }),
            "");
  EXPECT_GT(faults, 0);
}

TEST(StepProperty, GoingBackAndReplayingEqualsNeverHavingLeft) {
  Lab lab(serverUnderTest());
  EXPECT_EQ(counterexampleTo(150,
                             [&] {
                               const locklab::Run run = pickRun(lab);
                               const std::vector<Move> moves = run.schedule();
                               const int fork = pickNumber(0, static_cast<int>(moves.size()));
                               Session session(lab, run.settings);
                               for (const Move& move : std::span(moves).first(fork))
                                 session.play(move);
                               Adversary detour(*rc::gen::arbitrary<std::uint32_t>(), {1, 1, 1});
                               for (int length = pickNumber(0, 30); length > 0; --length) {
                                 if (const auto move = detour.next(session.run()))
                                   session.play(*move);
                               }
                               session.goBack(fork);
                               for (const Move& move : std::span(moves).subspan(fork))
                                 session.play(move);
                               const std::string again = traceText(session.run());
                               RC_ASSERT(again == traceText(playMoves(lab, run.settings, moves)));
                             }),
            "");
}

TEST(StepProperty, WhatIsSavedOpensAsTheSameRun) {
  Lab lab(serverUnderTest());
  EXPECT_EQ(counterexampleTo(80,
                             [&] {
                               locklab::Run run = pickRun(lab);
                               run.caveats.notes.clear();
                               const Replay replayed =
                                   replay(lab, parseTrace(traceText(run), "trace.json"));
                               RC_ASSERT(replayed.parting.empty());
                               RC_ASSERT(traceText(replayed.run) == traceText(run));
                               const Scenario saved =
                                   scenarioFromText(scenarioText(scenarioOf(run, {})));
                               RC_ASSERT(traceText(playScenario(lab, saved)) == traceText(run));
                             }),
            "");
}

TEST(StepProperty, TheCounterIsReportedLostExactlyWhenRedisHoldsLessThanWasAcknowledged) {
  Lab lab(serverUnderTest());
  EXPECT_EQ(
      counterexampleTo(
          200,
          [&] {
            const locklab::Run run = pickRun(lab);
            const std::int64_t held =
                lab.server(ServerId::store).admin().require(Command("GET", "counter")).number();
            RC_ASSERT(counterOf(run).value == held);
            RC_ASSERT((run.firstViolationOf(invariantNamed("no-lost-update")) != nullptr) ==
                      (held != run.scene.totals.writes));
          }),
      "");
}

struct WithoutNx : locks::LuaRelease {
  using LuaRelease::LuaRelease;
  Task<bool> attempt() override {
    const Reply set = co_await redis("SET", key, token, "PX", lease);
    co_return set.ok();
  }
};

struct WithoutComparison : locks::LuaRelease {
  using LuaRelease::LuaRelease;
  Task<> release() override {
    const Script lua{"DEL", "return redis.call('DEL', KEYS[1])"};
    co_await redis("EVAL", lua, 1, key);
  }
};

TEST(StepProperty, FailsForALockSpoiltOnPurpose) {
  Lab lab(serverUnderTest());
  const auto counterexample = [&](const LockKindPtr& lock, InvariantId id, FaultBudget budget) {
    return counterexampleTo(300, [&] {
      const locklab::Run run = playLines(lab, settingsFor(lock), *schedules(3, budget));
      RC_ASSERT(run.statuses().at(indexOf(id)) == Status::holds);
    });
  };
  // Under the sound lock's own name, as no verdict may come from a name.
  const auto sound = builtInLock("lua-release");
  EXPECT_EQ(counterexample(sound, InvariantId::mutualExclusion, {0, 0}), "");
  EXPECT_THAT(counterexample(describeLock<WithoutNx>(sound->name, ""), InvariantId::mutualExclusion,
                             {0, 0}),
              HasSubstr("Falsifiable"));
  EXPECT_EQ(counterexample(sound, InvariantId::noMisDelete, {1, 0}), "");
  EXPECT_THAT(counterexample(describeLock<WithoutComparison>(sound->name, ""),
                             InvariantId::noMisDelete, {1, 0}),
              HasSubstr("Falsifiable"));
}

}  // namespace
}  // namespace locklab::test
