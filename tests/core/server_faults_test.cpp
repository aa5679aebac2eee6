#include <fmt/format.h>

#include "check/matrix.hpp"
#include "check/sample.hpp"
#include "check/transitions.hpp"
#include "core/generators.hpp"
#include "formats/course.hpp"
#include "formats/replay.hpp"
#include "formats/scenario_file.hpp"
#include "step/adversary.hpp"
#include "step/objections.hpp"
#include "story/narration.hpp"

namespace locklab::test {

namespace {

class ServerFaults : public testing::Test {
 protected:
  locklab::Run play(const std::string& toml) { return playScenario(lab, scenarioFromText(toml)); }
  std::string complaint(const std::string& toml) {
    return messageOf([&] { play(toml); });
  }

  Lab lab{serverUnderTest()};
};

TEST(ServerMoves, EveryOneReadsBackAsItIsSpelt) {
  for (const char* text : {"lose B's reply",
                           "step A in its main task",
                           "lose A's reply in its background task 2",
                           "stop server 2",
                           "start server 5 losing its last second",
                           "restart server 1",
                           "snapshot server 1",
                           "fill server 3",
                           "jump server 1 by 300 ms",
                           "jump server 4 back by 5 ms",
                           "cut A from server 2",
                           "mend A to server 2",
                           "deny scripts on server 1",
                           "allow scripts on server 1",
                           "cut the replica",
                           "mend the replica",
                           "fail over",
                           "migrate the slot",
                           "finish the migration",
                           "fail A"}) {
    EXPECT_EQ(textOf(parseDirective(text).move), text);
  }
  EXPECT_EQ(parseDirective(" Restart  THE server ").move, parseDirective("restart server 1").move);
  EXPECT_EQ(parseFault("lose b’s reply to its SET").worker, workerAt(1));
  EXPECT_EQ(parseFault("fail over at 2 s").time, Millis{2000});
  EXPECT_THAT(messageOf([] { parseDirective("stop server 6"); }), HasSubstr("from 1 to 5"));
  EXPECT_THAT(messageOf([] { parseFault("fail over"); }),
              HasSubstr("expected 'at', 'when', 'before' or 'after'"));
  EXPECT_THAT(messageOf([] { parseFault("step A at 5 ms"); }),
              HasSubstr("is a move, but no fault"));
}

TEST_F(ServerFaults, OneThatCannotStrikeSaysWhy) {
  EXPECT_THAT(complaint("schedule = ['stop server 2']"), HasSubstr("this run has only server 1"));
  EXPECT_THAT(complaint("schedule = ['fail over']"), HasSubstr("set the topology to replica"));
  EXPECT_THAT(complaint("schedule = ['snapshot server 1']"),
              HasSubstr("needs the persistence rdb"));
  EXPECT_THAT(complaint("schedule = ['restart server 1 losing its last second']"),
              HasSubstr("set the persistence to aof"));
  EXPECT_THAT(complaint("schedule = ['stop server 1', 'fill server 1']"),
              HasSubstr("server 1 is down"));
  EXPECT_THAT(complaint("topology = 'cluster'"), HasSubstr("runs in Live only"));
  EXPECT_THAT(complaint("topology = 'replica'\npersistence = 'aof'"),
              HasSubstr("test.toml:2: persistence is for servers with no replica"));
  EXPECT_THAT(play("faults = ['start server 1 at 50 ms']").notes(),
              testing::ElementsAre(HasSubstr("never struck: server 1 is running")));
}

TEST_F(ServerFaults, ARestartReplacesTheProcess) {
  Session session(lab, defaultSettings());
  const pid_t before = lab.server(ServerId::lock).pid();
  session.play({MoveKind::restart});
  EXPECT_NE(lab.server(ServerId::lock).pid(), before);
}

TEST_F(ServerFaults, OneThatIsTimedStopsTheClockAndIsNamedAsTheCause) {
  const locklab::Run run =
      play("workers = 2\nretry-ms = 60\nfaults = ['restart server 1 at 30 ms']");
  EXPECT_EQ(std::ranges::find(run.events, EventKind::fault, &Event::kind)->at, Millis{30});
  EXPECT_THAT(sentencesOf(run).at(0),
              HasSubstr("A's key was lost in the restart of server 1 at step 5"));
  EXPECT_EQ(narrate(run, 4, run.sceneAfter(run.eventsAfter(4)).judgeState),
            "Server 1 is killed and restarts: A's key is gone.");
}

TEST_F(ServerFaults, OnlyTheLastSecondOfTheFileIsLost) {
  const auto keptAfter = [&](int ms) {
    const std::string toml =
        "persistence = 'aof'\nworkers = 1\nlease-ms = 9000\nwork-ms = 5000\nfaults = ['restart "
        "server 1 losing its last second at {} ms']";
    return countOf(play(fmt::format(fmt::runtime(toml), ms)), EventKind::keyLost) == 0;
  };
  EXPECT_FALSE(keptAfter(999));
  EXPECT_TRUE(keptAfter(1000));
}

TEST_F(ServerFaults, EachPolicyEvictsWhatRedisSaysItDoes) {
  const auto evicted = [&](const char* policy) {
    return countOf(
        play(fmt::format(
            "lock = 'fencing'\neviction = '{}'\nschedule = ['step A', 'fill server 1']", policy)),
        EventKind::keyLost);
  };
  EXPECT_EQ(evicted("noeviction"), 0);
  EXPECT_EQ(evicted("volatile-lru"), 1);
  EXPECT_EQ(evicted("allkeys-lru"), 2);
}

TEST_F(ServerFaults, AClockSetBackMakesALeaseLate) {
  const locklab::Run run =
      play("workers = 1\nschedule = ['step A', 'crash A', 'jump server 1 back by 1 s']");
  EXPECT_EQ(std::ranges::find(run.events, EventKind::keyExpired, &Event::kind)->at, Millis{1251});
}

TEST_F(ServerFaults, AFenceThatStartsAgainIsRefusedUntilItHasCaughtUp) {
  const locklab::Run run =
      play("lock = 'fencing'\nworkers = 1\nrounds = 6\nfaults = ['restart server 1 at 300 ms']");
  EXPECT_EQ(run.scene.totals.refused, 2);
  EXPECT_EQ(counterOf(run).value, 4);
}

TEST_F(ServerFaults, TheDigestNamesTheScriptUntilARestart) {
  const locklab::Run run = playScenario(lab, findScenario("restart-noscript"));
  Names replies;
  for (const Event& event : run.events) {
    if (event.kind == EventKind::command && event.exchange()->command.is("EVALSHA"))
      replies.push_back(event.exchange()->reply.text.substr(0, 8));
  }
  EXPECT_EQ(replies, (Names{"NOSCRIPT", "1", "NOSCRIPT"}));
}

TEST_F(ServerFaults, RedlockWorksExactlyWhileAtMostTwoServersAreDown) {
  EXPECT_EQ("", counterexampleTo(12, [&] {
              Names lines;
              for (int number = 1; number <= mostLockServers; ++number) {
                if (pickNumber(0, 1) == 1) lines.push_back(fmt::format("stop server {}", number));
              }
              const locklab::Run run = playLines(lab, settingsFor("redlock"), lines);
              RC_ASSERT(run.violations.empty());
              RC_ASSERT(counterOf(run).value == (lines.size() <= 2 ? 3 : 0));
            }));
}

TEST_F(ServerFaults, AWatchdogCoversWorkOfAnyLength) {
  EXPECT_EQ("", counterexampleTo(25, [&] {
              Settings settings = settingsFor("watchdog");
              settings.lease = Millis{pickNumber(30, 300)};
              settings.work = Millis{pickNumber(0, 900)};
              Session session(lab, settings);
              Adversary adversary(pickNumber(0, 1'000'000), {0, 1, 1});
              while (const auto move = adversary.next(session.run())) session.play(*move);
              RC_PRE(session.run().scene.totals.anyoneServed());
              RC_ASSERT(session.run().verdict() == Verdict::holds);
            }));
}

TEST_F(ServerFaults, AForgottenWatchdogThatHasLostItsLockKeepsNobodyOut) {
  // B's lease is still running when the run ends, and must not be taken for A's doing.
  const locklab::Run run = play(
      "lock = 'watchdog'\nunlock = 'after-work'\nworkers = 2\n"
      "schedule = ['step A', 'fail A', 'wait 260 ms', 'restart server 1', 'step B', 'crash B', "
      "'end the run']");
  EXPECT_EQ(run.statuses().at(indexOf(InvariantId::noStuckLock)), Status::holds);
  EXPECT_EQ(violatedNames(run.statuses()), Names{"no-leftover-lock"});
}

TEST_F(ServerFaults, ARunWithThemRepeatsExactlyAndItsTraceReplays) {
  EXPECT_EQ("", counterexampleTo(40, [&] {
              const auto [settings, budget] = pickServerTrouble(pickOne(builtInLocks()));
              Session session(lab, settings);
              Adversary adversary(pickNumber(0, 1'000'000), budget);
              while (const auto move = adversary.next(session.run())) session.play(*move);
              const std::string trace = traceText(session.run());
              RC_ASSERT(traceText(replay(lab, parseTrace(trace, "trace.json")).run) == trace);
            }));
}

// The checker does not restart a server for each state, so its rules are held against real ones.
TEST_F(ServerFaults, LeaveTheSameKeysInTheCheckerAsOnRealServers) {
  Lab asked(serverUnderTest());
  EXPECT_EQ(
      "", counterexampleTo(60, [&] {
        auto [settings, budget] = pickServerTrouble(
            builtInLock(pickOne<const char*>({"setnx", "fencing", "reentrant", "evalsha"})));
        settings.workers = 3;
        settings.work = settings.wait = {};
        budget.restarts = 2;
        const CheckControl control;
        LimitGuard guard(control);
        SearchLab searchLab(asked, settings, guard);
        Transitions transitions(searchLab, settings, Reductions::none());
        World world = searchLab.firstWorld;
        world.left = budget;
        std::vector<WorkerState> workers;
        for (const WorkerId worker : firstWorkers(settings.workers))
          workers.push_back(WorkerState::absent(worker));
        Session session(lab, settings);
        for (int turn = 0; turn < 20; ++turn) {
          std::vector<Move> moves;
          for (const MoveTraits& traits : allMoveTraits()) {
            const Move fault{
                .kind = traits.kind,
                .duration = Millis{traits.kind == MoveKind::jump ? pickNumber(1, 300) : 0}};
            if (fault.isServerFault() && world.left.covers(fault) &&
                isAllowed(fault, session.run().scene))
              moves.push_back(fault);
          }
          for (const WorkerId worker : firstWorkers(settings.workers)) {
            if (isAllowed({MoveKind::step, worker}, session.run().scene))
              moves.insert(moves.end(), 3, {MoveKind::step, worker});
          }
          if (moves.empty()) break;
          const Move move = pickOne(moves);
          session.play(move);
          if (move.isServerFault()) {
            transitions.ofWorld(move, world, 0);
          } else {
            transitions.ofWorker({}, world, workers[indexOf(move.worker)], move.worker);
          }
          RC_ASSERT(world[ServerId::lock].keys == readKeyspace(lab.server(ServerId::lock).admin()));
        }
      }));
}

TEST(ServerFaultsInCheck, TheReductionsChangeNoVerdictAndSamplingFindsNoMore) {
  CheckLabs labs(serverUnderTest());
  EXPECT_EQ(
      "", counterexampleTo(30, [&] {
        const LockKindPtr lock = pickLock(false);
        RC_PRE(lock->traits.servers == 1);
        const auto [settings, budget] = pickServerTrouble(lock);
        const CheckResult reduced = check(labs, settings, budget);
        RC_ASSERT(std::ranges::count(reduced.statuses, Status::unknown) == 0);
        RC_ASSERT(reduced.statuses == check(labs, settings, budget, {}, zonesAlone()).statuses);
        const CheckResult sampled = sample(labs, settings, budget, {2, 7});
        RC_ASSERT((violatedIn(sampled.statuses) & ~violatedIn(reduced.statuses)).none());
      }));
}

TEST(ServerFaultsInCheck, TheMatrixIsAsReasoned) {
  const Names two{"mutual-exclusion", "no-lost-update"};
  const Names three{"mutual-exclusion", "no-mis-delete", "no-lost-update"};
  const Names all{"mutual-exclusion", "no-mis-delete", "no-lost-update", "no-stuck-lock",
                  "no-leftover-lock"};
  // A grant whose reply is lost stays, and so does a key whose release the replica never got.
  const Names left{"no-leftover-lock"};
  const Names twoAndLeft{"mutual-exclusion", "no-lost-update", "no-leftover-lock"};
  // Restart, eviction, clock jump, lost reply, failover.
  const std::map<std::string, std::vector<Names>> expected{
      // With no lease a clock is nothing to it, and a key that nobody knows of stays for ever.
      {"blocking", {three, three, {}, {"no-stuck-lock", "no-leftover-lock"}, all}},
      {"lua-release", {two, two, two, left, twoAndLeft}},
      // Only the clock jump leaves its fence counter in place.
      {"fencing", {two, two, {"mutual-exclusion"}, left, twoAndLeft}},
      {"wait-replica", {two, two, two, left, left}},
      // One key of five that is left keeps nobody out.
      {"redlock", {two, two, two, {}, two}}};
  CheckLabs labs(serverUnderTest());
  for (const auto& [lock, cells] : expected) {
    std::vector<Names> found;
    for (const CheckResult& cell :
         matrixRow(labs, defaultSettings(), builtInLock(lock), Failing::servers).cells) {
      EXPECT_EQ(std::ranges::count(cell.statuses, Status::unknown), 0) << lock;
      found.push_back(violatedNames(cell.statuses));
    }
    EXPECT_EQ(found, cells) << lock;
  }
}

}  // namespace

}  // namespace locklab::test
