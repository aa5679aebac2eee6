#include "check/check.hpp"
#include "core/generators.hpp"
#include "core/signal_locks.hpp"
#include "formats/replay.hpp"
#include "formats/trace_file.hpp"
#include "live/live_run.hpp"
#include "step/adversary.hpp"
#include "step/objections.hpp"
#include "story/narration.hpp"
#include "workloads/skew.hpp"

namespace locklab::test {
namespace {

using testing::Contains;
using testing::ElementsAre;

const Names missedWakeUp{"no-missed-wake-up"};

/// "B 100 lock:signal 1" for each wait that has ended, in order.
Names receiptsIn(const locklab::Run& run) {
  Names receipts;
  for (const Event& event : run.events) {
    if (event.kind != EventKind::received) continue;
    receipts.push_back(
        joined({nameOf(event.worker), std::to_string(wholeMillis(event.at).count()),
                event.exchange() != nullptr ? event.exchange()->reply.asText() : "nothing"},
               " "));
  }
  return receipts;
}

Names narrationOf(const locklab::Run& run) {
  Names sentences;
  for (std::size_t move = 0; move < run.moves.size(); ++move)
    sentences.push_back(narrate(run, move, run.sceneAfter(run.eventsAfter(move)).judgeState));
  return sentences;
}

/// With a lease and a wait that no load on the machine can outlast.
Settings patient(LockKindPtr lock, int workers) {
  Settings settings = settingsFor(std::move(lock), workers);
  settings.lease = settings.wait = Millis{60'000};
  settings.work = Millis{5};
  return settings;
}

locklab::Run live(const Settings& settings) {
  return runLive(settings, {.program = serverUnderTest()});
}

class Signalling : public testing::Test {
 protected:
  locklab::Run play(const Settings& settings, const Names& lines) {
    locklab::Run run = playLines(lab, settings, lines);
    EXPECT_EQ(run.notes(), Names{});
    return run;
  }

  Lab lab{serverUnderTest()};
};

TEST_F(Signalling, PopsAreServedInOrderOfBlockingEvenInAStall) {
  const locklab::Run run = play(
      settingsFor(signalListLock<Flaw::none>(), 3),
      {"run A until it is inside", "step C", "step C", "step B", "step B", "stall C for 150 ms"});
  // C took the only signal at 100 ms, so B had to wait for C's release.
  EXPECT_THAT(receiptsIn(run), ElementsAre("C 150 lock:signal 1", "B 250 lock:signal 1"));
  EXPECT_EQ(run.verdict(), Verdict::holds);
  EXPECT_THAT(narrationOf(run), Contains("C's BLPOP finds nothing, and blocks."));
  EXPECT_THAT(narrationOf(run), Contains("A deletes its own lock. A signal is on its way to C."));
}

TEST_F(Signalling, APopThatHasTimedOutInAStallTakesNothing) {
  Settings settings = settingsFor(signalListLock<Flaw::none>(), 2);
  settings.wait = Millis{200};
  settings.work = Millis{220};
  const locklab::Run run =
      play(settings, {"run A through its read", "step B", "step B", "stall B for 230 ms"});
  EXPECT_THAT(receiptsIn(run), ElementsAre("B 230 nil"));
}

struct Impatient : Lock {
  using Lock::Lock;
  Task<bool> attempt() override {
    Request pop{.exchange = exchangeOf(ServerId::lock, "BRPOP", "other", 0),
                .duration = Millis{30}};
    co_await me.ask(std::move(pop));
    // Nobody is blocked any more, so this stays in the list.
    co_await redis("LPUSH", "other", 1);
    Reply kept = co_await redis("DEL", "other");
    co_return kept.ok();
  }
  Task<> release() override { co_return; }
};

TEST_F(Signalling, TheClientsOwnTimerEndsAPopWithSilence) {
  const Settings settings = settingsFor(foreignLock<Impatient>({.waitsForSignal = true}), 1);
  const locklab::Run stepped = play(settings, {});
  EXPECT_THAT(receiptsIn(stepped), ElementsAre("A 30 no reply"));
  for (const locklab::Run& run : {stepped, live(settings)}) {
    EXPECT_THAT(receiptsIn(run), ElementsAre(testing::EndsWith("no reply")));
    EXPECT_EQ(run.scene.totals.won, 1);
  }
}

TEST_F(Signalling, ARestartEndsPopsAndSubscriptions) {
  const Names lines{"run A through its read", "wait 10 ms", "step B", "step B", "wait 10 ms",
                    "restart server 1"};
  EXPECT_THAT(receiptsIn(play(settingsFor(signalListLock<Flaw::none>(), 2), lines)),
              ElementsAre("B 20 no reply"));
  // C's release publishes to nobody.
  const locklab::Run run = play(settingsFor("pubsub", 3), lines);
  EXPECT_THAT(receiptsIn(run), ElementsAre("B 261 nothing"));
  EXPECT_THAT(violatedNames(run.statuses()), Not(Contains(missedWakeUp.front())));
}

/// Publishes twice while it is not listening.
struct Echo : Lock {
  using Lock::Lock;
  Task<bool> attempt() override {
    const Script lua{"twice",
                     "redis.call('PUBLISH', 'ab', 1) return redis.call('PUBLISH', 'ac', 2)"};
    co_await redis("PSUBSCRIBE", "a*");
    Reply heard = co_await redis("EVAL", lua, 0);
    for (int count = 0; count < 3; ++count) co_await receive(Millis{7});
    co_return heard.number() == 1;
  }
  Task<> release() override { co_await redis("PUNSUBSCRIBE", "a*"); }
};

TEST_F(Signalling, MessagesQueueInOrderAndPublishCountsRealSubscribers) {
  const Settings settings = settingsFor(foreignLock<Echo>({.waitsForSignal = true}), 1);
  const locklab::Run run = play(settings, {});
  EXPECT_THAT(receiptsIn(run),
              ElementsAre("A 0 pmessage a* ab 1", "A 0 pmessage a* ac 2", "A 7 nothing"));
  CheckLabs labs(serverUnderTest());
  EXPECT_TRUE(check(labs, settings, {0, 0}).anyoneServed);
  EXPECT_EQ(live(settings).scene.totals.won, 1);
}

TEST_F(Signalling, AWaiterThatNothingCanWakeLetsTheRunEnd) {
  const locklab::Run run = play(settingsFor(signalListLock<Flaw::neverTimesOut>(), 2), {});
  EXPECT_EQ(violatedNames(run.statuses()), missedWakeUp);
  EXPECT_THAT(sentencesOf(run), ElementsAre(HasSubstr("but no signal reached B")));
}

TEST_F(Signalling, ALateDeleteTakesTheNextHoldersLock) {
  const Names lines{"run A until its last release command", "hold up A's request",
                    "run B until it is inside", "deliver A's request"};
  const locklab::Run run = play(settingsFor("ttl", 2), lines);
  EXPECT_EQ(violatedNames(run.statuses()), (Names{"no-mis-delete", "no-leftover-lock"}));
  EXPECT_THAT(narrationOf(run),
              Contains("A's DEL, which was held up, reaches Redis only now. A deletes B's lock."));
  EXPECT_EQ(violatedNames(play(settingsFor("lua-release", 2), lines).statuses()),
            Names{"no-leftover-lock"});
  EXPECT_THAT(messageOf([&] {
                playMoves(lab, settingsFor("ttl"),
                          std::array{parseDirective("deliver A's request").move});
              }),
              HasSubstr("A has no request that is held up"));
}

TEST_F(Signalling, ARequestIsHeldUpForItsTimeEvenPastTheLastWorker) {
  Settings settings = settingsFor("setnx", 1);
  settings.faults = {parseFault("hold up A's request for 700 ms at its SETNX")};
  for (const locklab::Run& run : {play(settings, {}), live(settings)}) {
    const auto late = std::ranges::find(run.events, EventKind::ranLate, &Event::kind);
    ASSERT_NE(late, run.events.end());
    EXPECT_GE(late->at, Millis{700});
    EXPECT_EQ(violatedNames(run.statuses()), (Names{"no-stuck-lock", "no-leftover-lock"}));
  }
}

TEST_F(Signalling, TracesKeepWaitsAndLateRequests) {
  const locklab::Run run =
      play(settingsFor("pubsub", 3), {"run A until it is inside", "hold up B's request for 30 ms"});
  ASSERT_GT(countOf(run, EventKind::received) * countOf(run, EventKind::ranLate), 0);
  const Replay again = replay(lab, parseTrace(traceText(run), "trace.json"));
  EXPECT_EQ(again.parting, "");
  EXPECT_EQ(traceText(again.run), traceText(run));
}

TEST(MissedWakeUp, CheckFindsEachFlawAndClearsTheRightLocks) {
  CheckLabs labs(serverUnderTest());
  const auto statusOf = [&](const LockKindPtr& lock) {
    return check(labs, settingsFor(lock, 3), {1, 1})
        .statuses.at(indexOf(InvariantId::noMissedWakeUp));
  };
  EXPECT_EQ(statusOf(builtInLock("pubsub")), Status::holds);
  EXPECT_EQ(statusOf(signalListLock<Flaw::none>()), Status::holds);
  EXPECT_EQ(statusOf(builtInLock("pubsub-naive")), Status::violated);
  EXPECT_EQ(statusOf(signalListLock<Flaw::erasesItsSignal>()), Status::violated);
  EXPECT_EQ(statusOf(signalListLock<Flaw::erasesItAfterwards>()), Status::violated);
  EXPECT_EQ(statusOf(signalListLock<Flaw::neverTimesOut>()), Status::violated);
  EXPECT_EQ(statusOf(builtInLock("lua-release")), Status::unjudged);
}

TEST(MissedWakeUp, LiveWakesEveryWaiterOfARightLock) {
  for (const LockKindPtr& lock : {builtInLock("pubsub"), signalListLock<Flaw::none>()}) {
    Settings settings = patient(lock, 4);
    settings.rounds = 5;
    const locklab::Run run = live(settings);
    EXPECT_EQ(run.notes(), Names{});
    EXPECT_EQ(violatedNames(run.statuses()), Names{});
    EXPECT_EQ(run.statuses().at(indexOf(InvariantId::noMissedWakeUp)), Status::holds);
    EXPECT_EQ(counterOf(run).value, 20);
  }
}

TEST(MissedWakeUp, LiveEndsAndReportsAWaiterThatNothingCanWake) {
  Settings settings = patient(signalListLock<Flaw::neverTimesOut>(), 2);
  settings.work = Millis{300};
  const locklab::Run run = live(settings);
  EXPECT_EQ(run.caveats.failure, "");
  // The second worker's thread may start so late that it never has to wait.
  EXPECT_EQ(violatedNames(run.statuses()),
            countOf(run, EventKind::blocked) > 0 ? missedWakeUp : Names{});
}

TEST(SignalProperty, StepAndCheckAgree) {
  CheckLabs labs(serverUnderTest());
  Lab lab(serverUnderTest());
  InvariantSet everBroken;
  EXPECT_EQ(
      "", counterexampleTo(static_cast<int>(numberFromEnvironment("LOCKLAB_TEST_CASES", 16)), [&] {
        Settings settings =
            pickSettings(pickOne<LockKindPtr>({builtInLock("pubsub"), builtInLock("pubsub-naive"),
                                               builtInLock("ttl"), signalListLock<Flaw::none>(),
                                               signalListLock<Flaw::erasesItAfterwards>(),
                                               signalListLock<Flaw::neverTimesOut>()}),
                         3);
        settings.wait = Millis{100};
        settings.rounds = 1;
        FaultBudget budget{pickNumber(0, 1), pickNumber(0, 1)};
        if (settings.workers == 2)
          ++(budget.*
             pickOne<int FaultBudget::*>({&FaultBudget::lateRequests, &FaultBudget::lateRequests,
                                          &FaultBudget::lostReplies, &FaultBudget::restarts,
                                          &FaultBudget::errors}));
        const CheckResult result = check(labs, settings, budget);
        RC_LOG() << settings.lock->name << result.bounds() << joined(result.notes, "\n");
        // Each violation has been played in Step, or it would be unknown.
        RC_ASSERT(std::ranges::count(result.statuses, Status::unknown) == 0);
        if (settings.workers == 2)
          RC_ASSERT(check(labs, settings, budget, {}, zonesAlone()).statuses == result.statuses);
        for (int seed = budget.restarts > 0 ? 3 : 20; seed > 0; --seed) {
          Session session(lab, settings);
          Adversary adversary(seed, budget);
          while (const auto move = adversary.next(session.run())) session.play(*move);
          const InvariantSet broken = violatedIn(session.run().statuses());
          RC_ASSERT(namesOf(broken & ~violatedIn(result.statuses)) == Names{});
          everBroken |= broken;
        }
      }));
  EXPECT_TRUE(everBroken[indexOf(InvariantId::noMissedWakeUp)]);
}

TEST(Semaphores, AreJudgedByTheirPermits) {
  CheckLabs labs(serverUnderTest());
  const auto brokenIn = [&](const LockKindPtr& lock, int workers, FaultBudget budget) {
    Settings settings = settingsFor(lock, workers);
    settings.permits = 2;
    const CheckResult result = check(labs, settings, budget);
    EXPECT_EQ(std::ranges::count(result.statuses, Status::unknown), 0);
    return violatedNames(result.statuses);
  };
  EXPECT_EQ(brokenIn(foreignLock<SetSemaphore<0>>(), 3, {1, 0}), Names{});
  EXPECT_EQ(brokenIn(foreignLock<SetSemaphore<1>>(), 3, {0, 0}), Names{"mutual-exclusion"});
  // One permit of two is lost, so a fresh worker still gets in.
  EXPECT_EQ(brokenIn(foreignLock<SetSemaphore<0>>(), 3, {0, 1}), Names{"no-stuck-lock"});
  EXPECT_EQ((brokenIn(foreignLock<SetSemaphore<0, false>>(), 1, {0, 0})),
            (Names{"no-stuck-lock", "no-leftover-lock"}));
  EXPECT_EQ(brokenIn(builtInLock("ttl"), 2, {0, 0}), Names{});
}

TEST(Semaphores, LiveFindsOneLostPermit) {
  Settings settings = patient(foreignLock<SetSemaphore<0, false>>(), 1);
  settings.permits = 3;
  EXPECT_EQ(violatedNames(live(settings).statuses()), (Names{"no-stuck-lock", "no-leftover-lock"}));
}

/// Admits only workers whose clocks are behind the server's.
struct Laggard : Lock {
  using Lock::Lock;
  Task<bool> attempt() override {
    Reply own = co_await clock();
    co_return own.number() < me.startOfRun().count();
  }
  Task<> release() override { co_return; }
};

TEST_F(Signalling, SkewSetsTheLocksClocksApartAndCheckTellsTheHostsApart) {
  Settings settings = settingsFor(foreignLock<Laggard>({.readsClock = true}), 4);
  settings.parameters[&skew] = 70;
  EXPECT_EQ(play(settings, {}).scene.totals.won, 2);
  CheckLabs labs(serverUnderTest());
  EXPECT_THAT(violatedNames(check(labs, settings, {0, 0}).statuses), Contains("mutual-exclusion"));
}

}  // namespace
}  // namespace locklab::test
