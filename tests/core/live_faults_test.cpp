#include <fmt/format.h>

#include <set>

#include "core/generators.hpp"
#include "formats/course.hpp"
#include "formats/replay.hpp"
#include "live/runner.hpp"
#include "support/processes.hpp"

namespace locklab::test {

namespace {

locklab::Run liveWith(const std::string& toml, LiveOptions options = {}) {
  options.program = serverUnderTest();
  return runLive(scenarioFromText("retry-ms = 5\nwait-ms = 60000\n" + toml).settings, options);
}

/// Whichever of two workers gets in first, the fault strikes while it is inside.
locklab::Run struckWhileHeld(const std::string& fault, const std::string& more) {
  return liveWith(
      fmt::format("workers = 2\nlease-ms = 60000\nwork-ms = 500\nfaults = ['{0} when A is inside', "
                  "'{0} when B is inside']\n{1}",
                  fault, more));
}

std::set<std::string> errorsIn(const locklab::Run& run) {
  std::set<std::string> errors;
  for (const Event& event : run.events) {
    if (event.kind == EventKind::command && event.exchange()->reply.isError())
      errors.emplace(split(event.exchange()->reply.text, ' ').front());
  }
  return errors;
}

Names rolesIn(const locklab::Run& run) {
  Names roles;
  for (const auto& [id, node] : run.scene.nodes) roles.push_back(node->type);
  return roles;
}

TEST(LiveFaults, ARestartLosesTheLockUnlessThereIsAFile) {
  const locklab::Run forgot = struckWhileHeld("restart server 1", "");
  EXPECT_EQ(forgot.statuses(), counterStatuses({Status::violated, Status::holds, Status::violated,
                                                Status::holds, Status::holds}));
  EXPECT_THAT(sentencesOf(forgot).at(0), HasSubstr("key was lost in the restart of server 1"));
  EXPECT_EQ(struckWhileHeld("restart server 1", "persistence = 'aof'").verdict(), Verdict::holds);
  EXPECT_EQ(
      struckWhileHeld("restart server 1 losing its last second", "persistence = 'aof'").verdict(),
      Verdict::violated);
}

TEST(LiveFaults, EvictionFollowsThePolicy) {
  EXPECT_THAT(
      sentencesOf(struckWhileHeld("fill server 1", "eviction = 'volatile-lru'\nlock = 'reentrant'"))
          .at(0),
      HasSubstr("lost in the eviction"));
  EXPECT_EQ(struckWhileHeld("fill server 1", "").verdict(), Verdict::holds);
}

TEST(LiveFaults, AReplicaThatWasCutOffGrantsTheLockAgain) {
  const locklab::Run run = liveWith(
      "topology = 'replica'\nworkers = 2\nlease-ms = 60000\nwork-ms = 500\n"
      "faults = ['cut the replica at the start', 'fail over when A is inside', 'fail over when B "
      "is inside']");
  EXPECT_THAT(sentencesOf(run).at(0), HasSubstr("key was lost in the failover"));
  EXPECT_THAT(run.notes(), testing::ElementsAre(HasSubstr("never struck: the replica is down")));
  const Trace trace = parseTrace(traceText(run), "trace.json");
  EXPECT_EQ(std::ranges::count(trace.events, EventKind::fault, &Event::kind), 2);
  Lab lab(serverUnderTest());
  EXPECT_THAT(messageOf([&] { replay(lab, trace); }), HasSubstr("cannot be sent again"));
}

TEST(LiveFaults, ALostReplyLocksItsOwnerOutUnlessItLooksForItsToken) {
  const auto gaveUp = [](const char* lock) {
    const std::string toml =
        "workers = 1\nlease-ms = 60000\nwait-ms = 20\nretry-ms = 5\nfaults = [\"lose A's reply to "
        "its acquire command\"]\nlock = '{}'";
    return runLive(scenarioFromText(fmt::format(fmt::runtime(toml), lock)).settings,
                   {serverUnderTest()})
        .scene.totals.gaveUp;
  };
  EXPECT_EQ(gaveUp("lua-release"), 1);
  EXPECT_EQ(gaveUp("own-token"), 0);
}

TEST(LiveFaults, AForbiddenReleaseLeavesTheLockToItsLease) {
  const locklab::Run run = liveWith(
      "workers = 2\nwork-ms = 0\nlease-ms = 500\nfaults = ['deny scripts on server 1 at the "
      "start']");
  EXPECT_EQ(errorsIn(run), std::set<std::string>{"NOPERM"});
  EXPECT_EQ(countOf(run, EventKind::keyRemoved), 0);
  EXPECT_EQ(violatedNames(run.statuses()), Names{"no-leftover-lock"});
  EXPECT_EQ(counterOf(run).value, 2);
}

TEST(LiveFaults, TheProductionLocksCountExactly) {
  const char* twoDown =
      "lock = 'redlock'\nfaults = ['stop server 2 at the start', 'stop server 4 when A is inside']";
  for (const char* setting :
       {"lock = 'own-token'", "lock = 'evalsha'", "lock = 'wait-replica'", "lock = 'watchdog'",
        "lock = 'reentrant'\nworkload = 'counter-nested'", twoDown}) {
    const locklab::Run run = liveWith(
        std::string("workers = 3\nrounds = 10\nwork-ms = 1\nlease-ms = 60000\n") + setting);
    EXPECT_EQ(run.verdict(), Verdict::holds) << setting;
    EXPECT_EQ(counterOf(run).value, 30) << setting;
  }
}

TEST(LiveFaults, AWatchdogOutlastsTheLeaseAndOneLeftRunningSticks) {
  const locklab::Run slow =
      liveWith("lock = 'watchdog'\nworkers = 2\nlease-ms = 900\nwork-ms = 1200");
  EXPECT_EQ(slow.verdict(), Verdict::holds);
  const locklab::Run left = liveWith(
      "lock = 'watchdog'\nworkers = 1\nlease-ms = 900\nunlock = 'after-work'\nfaults = ['fail A "
      "when it is inside']");
  EXPECT_THAT(sentencesOf(left),
              testing::ElementsAre(HasSubstr("never released it"),
                                   HasSubstr("Its watchdog was still renewing it")));
}

TEST(LiveFaults, AWorkerThatWaitsForItsOwnMutexEndsTheRun) {
  EXPECT_EQ(
      violatedNames(
          liveWith("lock = 'local-mutex'\nworkload = 'counter-nested'\nworkers = 1").statuses()),
      Names{"no-stuck-lock"});
}

TEST(LiveFaults, NoneIsDoneToSomeoneElsesServerAndNoClockJumps) {
  const Server theirs(serverUnderTest(), nullptr);
  const auto complaint = [&](const char* toml) {
    return messageOf([&] { liveWith(toml, {.redis = theirs.adminEndpoint()}); });
  };
  EXPECT_THAT(complaint("faults = ['restart server 1 at 5 ms']"),
              HasSubstr("no harm to a server that is not its own"));
  EXPECT_THAT(complaint("eviction = 'allkeys-lru'"), HasSubstr("for the lab's own servers"));
  EXPECT_THAT(complaint("lock = 'redlock'"), HasSubstr("needs several servers"));
  EXPECT_THAT(messageOf([] { liveWith("faults = ['jump server 1 by 1 s at 5 ms']"); }),
              HasSubstr("in Step and Check only"));
}

TEST(LiveTopologies, WorkersFollowTheSentinelsToTheNewPrimary) {
  const locklab::Run run = liveWith(
      "topology = 'sentinel'\nwork-ms = 150\nrounds = 2\nlease-ms = 1000\nfaults = ['fail over "
      "when A is inside']");
  EXPECT_EQ(run.scene.totals.writes, 6);
  EXPECT_THAT(rolesIn(run),
              testing::IsSupersetOf({"down", "primary", "sentinel", "sentinel", "sentinel"}));
  EXPECT_EQ(rolesIn(run).at(0), "down");
}

TEST(LiveTopologies, WorkersFollowMovedAndAskInACluster) {
  const locklab::Run run = liveWith(
      "topology = 'cluster'\nwork-ms = 50\nrounds = 4\nlease-ms = 60000\n"
      "faults = ['migrate the slot when A is inside', \"finish the migration after A's release "
      "command\"]");
  EXPECT_EQ(errorsIn(run), (std::set<std::string>{"ASK", "MOVED"}));
  EXPECT_EQ(run.verdict(), Verdict::holds);
  EXPECT_EQ(counterOf(run).value, 12);
  const std::string trace = traceText(run);
  EXPECT_THAT(trace, HasSubstr("lock: slot 8718"));
  EXPECT_THAT(trace, Not(HasSubstr("127.0.0.1")));
}

std::string pickFault(bool isLive) {
  const std::string server = fmt::format("server {}", pickNumber(0, 2) == 0 ? pickNumber(1, 5) : 1);
  const auto move =
      pickOne<std::string>({"stop " + server, "start " + server, "restart " + server,
                            "restart " + server + " losing its last second", "snapshot " + server,
                            "fill " + server, "cut A from " + server, "mend A to " + server,
                            "deny scripts on " + server, "cut the replica", "mend the replica",
                            "fail over", isLive ? "fail over" : "jump " + server + " by 15 ms"});
  return pickOne<std::string>(
      {fmt::format("{} at {} ms", move, pickNumber(1, 15)), move + " when B is inside",
       move + " before A's release command", move + " after A's acquire command",
       "lose A's reply to its acquire command", "crash B when it is inside"});
}

TEST(LiveFaults, TwoHundredRandomRunsEndAndLeaveNoProcessPortOrFolder) {
  const ScratchFolder temporary;
  // NOLINTNEXTLINE(concurrency-mt-unsafe): no thread runs yet.
  setenv("TMPDIR", temporary.path().c_str(), 1);
  const Footprint before = footprint();
  std::int64_t struck = 0;
  EXPECT_EQ("", counterexampleTo(200, [&] {
              Scenario scenario = scenarioFromText(
                  "rounds = 2\nwork-ms = 3\nretry-ms = 2\nwait-ms = 10\nlease-ms = 12");
              Settings& settings = scenario.settings;
              scenario.mode = pickNumber(0, 1) == 0 ? Mode::live : Mode::step;
              settings.lock = pickOne(builtInLocks());
              settings.eviction = static_cast<Eviction>(pickNumber(0, 2));
              settings.topology = static_cast<Topology>(pickNumber(0, 1));
              if (layoutOf(settings).topology == Topology::single)
                settings.persistence = static_cast<Persistence>(pickNumber(0, 2));
              for (int count = pickNumber(6, 12); count > 0; --count) {
                settings.faults.push_back(parseFault(pickFault(scenario.mode == Mode::live)));
                RC_LOG() << settings.faults.back().text << '\n';
              }
              const locklab::Run run = Runner(serverUnderTest(), std::nullopt).run(scenario);
              RC_ASSERT(run.caveats.failure.empty());
              RC_ASSERT(run.scene.over);
              RC_ASSERT(childrenOf(getpid()).empty());
              struck += countOf(run, EventKind::fault);
            }));
  EXPECT_GT(struck, 200);
  EXPECT_EQ(footprint().descriptors, before.descriptors);
  EXPECT_TRUE(std::filesystem::is_empty(temporary.path()));
}

}  // namespace

}  // namespace locklab::test
