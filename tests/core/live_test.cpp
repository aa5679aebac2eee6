#include <algorithm>
#include <csignal>
#include "formats/replay.hpp"
#include "live/live_run.hpp"
#include "live/monitor.hpp"
#include "support/lab_helpers.hpp"
#include "support/processes.hpp"

namespace locklab::test {
namespace {

locklab::Run live(std::string_view toml, const LockKindPtr& lock = nullptr,
                  std::optional<Endpoint> redis = {}) {
  Scenario scenario = scenarioFromText(toml);
  if (lock) scenario.settings.lock = lock;
  return runLive(scenario.settings, {serverUnderTest(), std::move(redis), 7});
}

Status statusOf(const locklab::Run& run, InvariantId id) {
  return run.statuses().at(indexOf(id));
}

// A is in first, and stalls past its lease before it releases; B comes in meanwhile and stays.
constexpr std::string_view lateRelease = R"(
workers = 2
work-ms = 0
lease-ms = 600
retry-ms = 10
wait-ms = 30000
faults = ["stall B for 300 ms before its first acquire command",
          "stall A for 900 ms before its last release command",
          "stall B for 700 ms before its first release command"])";

TEST(Live, FindsTheMisDeleteOfAStallAtANamedPoint) {
  const locklab::Run run = live(lateRelease, builtInLock("ttl"));
  EXPECT_EQ(violatedNames(run.statuses()), Names{"no-mis-delete"});
  EXPECT_THAT(sentencesOf(run), testing::ElementsAre(testing::MatchesRegex(
                                    "A's DEL at .* ms removed the lock that B wrote "
                                    "at .* ms: A's lock had expired.")));
  Lab lab(serverUnderTest());
  const Replay replayed = replay(lab, parseTrace(traceText(run), "live.json"));
  EXPECT_EQ(replayed.parting, "");
  EXPECT_EQ(sentencesOf(replayed.run), sentencesOf(run));
}

TEST(Live, FindsNoneWhereAScriptReleases) {
  const locklab::Run run = live(lateRelease, builtInLock("lua-release"));
  EXPECT_EQ(run.verdict(), Verdict::holds);
  EXPECT_GE(countOf(run, EventKind::keyExpired), 1);
}

TEST(LiveLockFile, IsJudgedByWhatTheServerNotified) {
  const auto scripted = lockFromText(R"toml(
[[acquire]]
script = "return redis.call('HSETNX', KEYS[1], 'owner', ARGV[1]) == 1 and redis.call('PEXPIRE', KEYS[1], ARGV[2])"
need = 1
[[release]]
script = "redis.call('HDEL', KEYS[1], 'owner')")toml");
  EXPECT_EQ(violatedNames(live(lateRelease, scripted).statuses()), Names{"no-mis-delete"});
}

TEST(LiveLockFile, FollowsTransactions) {
  const locklab::Run run =
      live("workers = 8\nrounds = 20\nwork-ms = 0\nlease-ms = 60000\nretry-ms = 1\nwait-ms = 60000",
           exampleLock("watch-release"));
  EXPECT_EQ(run.notes(), Names{});
  EXPECT_EQ(run.verdict(), Verdict::holds);
  EXPECT_EQ(countOf(run, EventKind::keyRemoved), 160);
  EXPECT_EQ(live(lateRelease, exampleLock("watch-release")).verdict(), Verdict::holds);
}

TEST(LiveLockFile, ADeadlineKeptInAValueIsNoStuckLockHoweverFarOff) {
  const std::string crash = "workers = 1\nfaults = ['crash A when it is inside']\nlease-ms = ";
  EXPECT_EQ(live(crash + "200", exampleLock("deadline-in-value")).verdict(), Verdict::holds);
  EXPECT_EQ(
      statusOf(live(crash + "600000", exampleLock("deadline-in-value")), InvariantId::noStuckLock),
      Status::holds);
}

class LiveUnderContention : public testing::TestWithParam<std::string> {};

TEST_P(LiveUnderContention, ReportsNoViolationThatDidNotHappen) {
  const locklab::Run run = live(
      "workers = 24\nrounds = 25\nhosts = 1\nwork-ms = 0\nlease-ms = 60000\nretry-ms = 1\nwait-ms "
      "= 60000",
      builtInLock(GetParam()));
  EXPECT_EQ(run.verdict(), Verdict::holds);
  EXPECT_EQ(counterOf(run).value, run.scene.totals.won);
  EXPECT_EQ(run.scene.totals.won + run.scene.totals.gaveUp, 600);
  EXPECT_TRUE(std::ranges::is_sorted(run.events, {}, &Event::at));
}

INSTANTIATE_TEST_SUITE_P(Locks, LiveUnderContention,
                         testing::Values("local-mutex", "setnx", "identity", "blocking",
                                         "setnx-expire", "ttl-plain-del", "timestamp", "ttl",
                                         "lua-release", "fencing"),
                         [](const auto& each) { return testName(each.param); });

TEST(Live, ItsOrderReplaysWithTheSameRepliesUnderRandomFaults) {
  const std::string chaos =
      "workers = 12\nrounds = 8\nwork-ms = 1\nlease-ms = 5\nretry-ms = 1\nwait-ms = 200\n"
      "stall-rate = 4\nstall-ms = 8\nerror-rate = 3\ncrash-rate = 0.2";
  Lab lab(serverUnderTest());
  for (const char* lock : {"get-then-set", "ttl-plain-del", "ttl", "lua-release", "fencing"}) {
    const locklab::Run run = live(chaos, builtInLock(lock));
    EXPECT_GT(countOf(run, EventKind::stalled), 0);
    EXPECT_EQ(replay(lab, parseTrace(traceText(run), "live.json")).parting, "") << lock;
    EXPECT_EQ(statusOf(run, invariantNamed("no-lost-update")) == Status::violated,
              counterOf(run).value < counterOf(run).bound)
        << lock;
    const bool scripted =
        std::string_view(lock) == "lua-release" || std::string_view(lock) == "fencing";
    EXPECT_TRUE(!scripted || statusOf(run, InvariantId::noMisDelete) == Status::holds) << lock;
  }
}

TEST(Live, CountsEveryDelOfAKeyThatAnotherWorkerSetLast) {
  const locklab::Run run =
      live("lock = 'get-then-set'\nworkers = 12\nrounds = 400\nwork-ms = 0\nlease-ms = 60000");
  std::int64_t misDeletes = 0;
  WorkerId setter = WorkerId::nobody;
  for (const Event& event : run.events) {
    if (event.kind != EventKind::command || event.exchange()->server != ServerId::lock) continue;
    if (event.exchange()->command.is("SET")) setter = event.worker;
    if (event.exchange()->command.is("DEL") && event.exchange()->reply.ok() &&
        setter != event.worker)
      ++misDeletes;
  }
  EXPECT_GT(misDeletes, 0);
  EXPECT_EQ(run.scene.breaches.at(indexOf(InvariantId::noMisDelete)), misDeletes);
}

TEST(Live, RunsFiveHundredThreads) {
  const locklab::Run run =
      live("workers = 500\nwork-ms = 0\nlease-ms = 60000\nretry-ms = 20\nwait-ms = 200000");
  EXPECT_EQ(run.verdict(), Verdict::holds);
  EXPECT_EQ(counterOf(run).value, 500);
}

TEST(Live, ACrashLeavesALockStuckUnlessItHasALease) {
  const std::string crash =
      "workers = 1\nlease-ms = 600000\nfaults = ['crash A when it is inside']";
  EXPECT_EQ(violatedNames(live(crash, builtInLock("blocking")).statuses()), Names{"no-stuck-lock"});
  EXPECT_EQ(live(crash, builtInLock("fencing")).verdict(), Verdict::holds);
  const std::string jam =
      "lock = 'local-mutex'\nhosts = 1\nerror-rate = 100\nunlock = 'after-work'\nworkers = ";
  EXPECT_EQ(violatedNames(live(jam + "1").statuses()),
            (Names{"no-stuck-lock", "no-leftover-lock"}));
  // A lock is left over only while nobody is acquiring, and a rival may already wait for the mutex.
  Names inCrowd = violatedNames(live(jam + "4").statuses());
  std::erase(inCrowd, "no-leftover-lock");
  EXPECT_EQ(inCrowd, Names{"no-stuck-lock"});
}

TEST(Live, StopsInTheMiddleOfALongSleep) {
  Settings settings = settingsFor("lua-release");
  settings.work = settings.lease = settings.wait = std::chrono::hours(1);
  std::stop_source stop;
  const Caveats caveats = streamLive(
      settings, {serverUnderTest()}, [&](const auto&) { stop.request_stop(); }, stop.get_token());
  EXPECT_EQ(caveats.failure, "it was stopped");
  EXPECT_THAT(childrenOf(getpid()), testing::IsEmpty());
}

class BorrowedServer : public testing::Test {
 protected:
  Endpoint userWith(const Names& rights) {
    Names words{"ACL", "SETUSER", "guest", "on", ">p@ss word", "~locklab:*"};
    words.insert(words.end(), rights.begin(), rights.end());
    server.admin().require(Command::fromWords(words));
    return parseRedisUrl("redis://guest:p%40ss%20word@" + server.adminEndpoint().address() + "/3");
  }

  Server server{serverUnderTest(), nullptr};
};

TEST_F(BorrowedServer, KeepsToItsOwnKeysAndRemovesThem) {
  Connection& admin = server.admin();
  admin.requireAll(std::array{Command("SELECT", 3), Command("SET", "lock", "theirs"),
                              Command("CONFIG", "RESETSTAT")});
  const std::jthread chatter([&](const std::stop_token& stop) {
    Connection other(server.adminEndpoint());
    while (!stop.stop_requested())
      other.require(Command("EVAL", "return redis.call('GET', 'their-secret')", 0));
  });
  const locklab::Run run = live(
      "lock = 'fencing'\nworkers = 5\nrounds = 5\nwork-ms = 0\nretry-ms = 1\nwait-ms = "
      "60000\nlease-ms = 60000",
      nullptr, userWith({"+@all"}));
  EXPECT_EQ(run.verdict(), Verdict::holds);
  EXPECT_EQ(counterOf(run).value, 25);
  EXPECT_THAT(traceText(run),
              testing::AllOf(Not(HasSubstr("their-secret")), Not(HasSubstr("ss word"))));
  EXPECT_THAT(admin.require(Command("INFO", "commandstats")).text,
              Not(testing::ContainsRegex("cmdstat_(flush|scan|keys|config.set)")));
  EXPECT_EQ(admin.require(Command("KEYS", "*")).asText(), "lock");
  EXPECT_EQ(admin.require(Command("GET", "lock")).text, "theirs");
}

TEST_F(BorrowedServer, WithoutMonitorMisDeletesAreUnknown) {
  const locklab::Run run = live("work-ms = 0\nretry-ms = 1\nlease-ms = 60000\nwait-ms = 60000",
                                nullptr, userWith({"+@all", "-monitor"}));
  EXPECT_EQ(run.statuses(), counterStatuses({Status::holds, Status::unknown, Status::holds,
                                             Status::holds, Status::unknown}));
  EXPECT_THAT(run.notes(), testing::ElementsAre(HasSubstr("refused MONITOR")));
}

TEST_F(BorrowedServer, ARefusedCommandEndsTheRunAndItsKeysAreStillRemoved) {
  const locklab::Run run =
      live("work-ms = 0\nlease-ms = 600000", nullptr, userWith({"+@all", "-eval"}));
  EXPECT_THAT(run.caveats.failure, HasSubstr("Redis refused EVAL: NOPERM"));
  EXPECT_EQ(run.verdict(), Verdict::inconclusive);
  EXPECT_THAT(server.admin().require(Command("INFO", "keyspace")).text, Not(HasSubstr("db3")));
}

TEST_F(BorrowedServer, IsNeverGivenALockFile) {
  EXPECT_THAT(messageOf([&] { live("workers = 1", exampleLock("my-lock"), userWith({"+@all"})); }),
              HasSubstr("only on the lab's own servers"));
}

TEST(MonitorLines, AreReadOrRejected) {
  const auto fields = [](std::string_view text) {
    const MonitorLine line = parseMonitorLine(text).value_or(MonitorLine{});
    return joined({std::string(line.client), std::string(line.verb)}, "|");
  };
  EXPECT_EQ(fields(R"(1.5 [0 127.0.0.1:60866] "get" "a] \"b")"), "127.0.0.1:60866|get");
  EXPECT_EQ(fields(R"(1.5 [12 [::1]:7] "DEL" "k")"), "[::1]:7|DEL");
  EXPECT_EQ(fields(R"(1.5 [0 lua] "SET")"), "lua|SET");
  for (const char* broken : {"", "OK", "1.5 [0", "1.5 [0 lua] \"SET", "] \"x\" [0 a"})
    EXPECT_EQ(fields(broken), "|");
}

}  // namespace
}  // namespace locklab::test
