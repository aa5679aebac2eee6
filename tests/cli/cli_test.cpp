#include <algorithm>
#include <csignal>
#include <fstream>
#include <nlohmann/json.hpp>
#include "support/lab_helpers.hpp"
#include "support/processes.hpp"

namespace locklab::test {
namespace {

using nlohmann::json;

void expectOneMessage(const Finished& result, int status, const std::string& message) {
  EXPECT_EQ(result.status, status) << result.err;
  EXPECT_THAT(result.err, HasSubstr(message));
  EXPECT_EQ(std::ranges::count(result.err, '\n'), 1) << result.err;
}

Names endlessLiveRun() {
  return {"run",       "--live", "--workers",  "8",     "--rounds", "100000",
          "--work-ms", "5",      "--lease-ms", "60000", "--json"};
}
constexpr std::size_t socketsOfEightWorkers = 12;

TEST(Cli, RunPrintsLanesAndAVerdict) {
  const Finished result = runCli({"run", "ttl-mis-delete"});
  EXPECT_EQ(result.status, 1);
  EXPECT_THAT(result.out, testing::ContainsRegex("step +time +A +B +C\n"));
  EXPECT_THAT(result.out, testing::ContainsRegex(
                              "10 +251 ms +DEL lock → 1\n +✗ Mis-delete: A deleted B's lock."));
  EXPECT_THAT(result.out, testing::EndsWith("Verdict: violated\n"));
  EXPECT_THAT(runCli({"run", "mutex-one-host"}).out,
              testing::ContainsRegex("\n3 +0 ms +asks for the mutex of host 1"));
}

TEST(Cli, AFlagWinsOverTheScenarioAndSilencesItsNarration) {
  const Finished result = runCli({"run", "ttl-mis-delete", "--lock", "LUA-release"});
  EXPECT_EQ(result.status, 0);
  EXPECT_THAT(result.out, testing::AllOf(Not(HasSubstr("»")), Not(HasSubstr("Broken"))));
}

TEST(Cli, JsonHasTheVerdictTheInvariantsAndTheCounter) {
  const json run = json::parse(runCli({"run", "no-lock", "--json"}).out);
  EXPECT_EQ(run["verdict"], "violated");
  EXPECT_EQ(run["invariants"],
            json::parse(R"({"mutual-exclusion": "violated", "no-mis-delete": "holds",
                                               "no-lost-update": "violated", "no-stuck-lock": "holds",
                                               "no-leftover-lock": "holds"})"));
  EXPECT_EQ(run["counter"], json::parse(R"({"actual": 1, "acknowledged": 2})"));
  EXPECT_EQ(run["violations"][0]["workers"], json::parse(R"(["B", "A"])"));
  EXPECT_EQ(json::parse(runCli({"list", "--json"}).out)["locks"].size(), builtInLocks().size());
  EXPECT_EQ(json::parse(runCli({"compare", "--json"}).out)["runs"].size(), 5U);
  const json matrix = json::parse(
      runCli({"matrix", "--locks", "ttl," LOCKLAB_SOURCE_DIR "/examples/my-lock.toml", "--json"})
          .out);
  EXPECT_EQ(matrix["rows"][1]["cells"]["stall"]["invariants"]["no-mis-delete"], "holds");
}

TEST(Cli, AChallengeShowsItsGoalAndKeepsItsSolutionUntilThatIsReached) {
  const std::string unsolved = runCli({"run", "challenge-gap"}).out;
  EXPECT_THAT(unsolved,
              testing::AllOf(HasSubstr("Goal: Leave the lock stuck"), Not(HasSubstr("atomic")),
                             testing::EndsWith("Verdict: goal not reached\n")));
  EXPECT_THAT(runCli({"run", "challenge-both-look"}).out, HasSubstr("is not atomic"));
}

TEST(Cli, CompareRunsALessonBesideItsCureAndNeverLeavesItsLockOut) {
  const auto runsOf = [](const char* lesson) {
    return json::parse(runCli({"compare", lesson, "--json"}).out)["runs"];
  };
  for (const char* lesson : {"redlock-restart", "redlock-delayed-restart"}) {
    const json runs = runsOf(lesson);
    ASSERT_EQ(runs.size(), 2U);
    EXPECT_EQ(runs[0]["lock"], "redlock");
    EXPECT_EQ(runs[0]["verdict"], "violated");
    EXPECT_EQ(runs[1]["verdict"], "holds");
  }
  EXPECT_EQ(runsOf("redlock-stall")[0]["lock"], "redlock");
  EXPECT_THAT(runCli({"compare", "restart-forgets"}).out,
              testing::ContainsRegex(
                  "restart-forgets +restart-with-aof\nsettings that differ +persistence aof"));
  EXPECT_THAT(runCli({"compare", "ttl-mis-delete"}).out,
              testing::ContainsRegex("commands that differ +GET, DEL +‹DEL if mine›"));
}

TEST(Cli, ACompareRunThatNeverMetTheDangerDoesNotHold) {
  const auto verdictOf = [](const char* lesson, const char* workload) {
    return json::parse(
        runCli({"compare", lesson, "--workloads", workload, "--json"}).out)["verdict"];
  };
  EXPECT_EQ(verdictOf("race-that-remains", "stale-queue"), "inconclusive");
  EXPECT_EQ(verdictOf("hot-key-expires", "cache-jitter"), "inconclusive");
  EXPECT_EQ(verdictOf("hot-key-expires", "cache-ahead"), "holds");
  EXPECT_EQ(runCli({"compare", "redlock-restart", "--locks", "ttl"}).status, 3);
}

TEST(Cli, ASeedRepeatsItsRunAndAnotherDiffers) {
  const auto seeded = [](const char* seed) {
    return runCli({"run", "--workers", "5", "--seed", seed}).out;
  };
  EXPECT_EQ(seeded("1"), seeded("1"));
  EXPECT_NE(seeded("1"), seeded("2"));
}

TEST(Cli, CheckSavesACounterexampleThatReplays) {
  const ScratchFolder folder;
  const Finished checked =
      runCli({"check", "--lock", "ttl", "--trace", folder.file("t.json"), "--json"});
  EXPECT_EQ(checked.status, 1);
  EXPECT_GT(json::parse(checked.out)["states"], 100);
  const Finished replayed = runCli({"replay", folder.file("t.json")});
  EXPECT_EQ(replayed.status, 1);
  EXPECT_THAT(replayed.out, HasSubstr("Every reply was the same"));
  const Finished safe = runCli({"check", "--stalls", "0"});
  EXPECT_EQ(safe.status, 0);
  EXPECT_THAT(safe.out,
              testing::AllOf(HasSubstr("3 workers"), HasSubstr("holds within these bounds"),
                             HasSubstr(" states ")));
  EXPECT_EQ(runCli({"check", "--lock", "blocking", "--crashes", "0", "--workers", "9",
                    "--memory-limit-mb", "1"})
                .status,
            3);
}

TEST(Cli, BadInputGetsOneMessageAndStatusTwo) {
  const ScratchFolder folder;
  expectOneMessage(runCli({"run", "--lock", "tll"}), 2, "unknown lock 'tll'; did you mean 'ttl'?");
  expectOneMessage(runCli({"run", "no-lok"}), 2, "did you mean 'no-lock'?");
  expectOneMessage(runCli({"rnu"}), 2, "unknown command 'rnu'; did you mean 'run'?");
  expectOneMessage(runCli({"run", "--worker", "2"}), 2, "did you mean '--workers'?");
  expectOneMessage(runCli({"run", "--workers", "0"}), 2,
                   "workers must be a whole number from 1 to 500, not 0");
  expectOneMessage(runCli({"run", "--work-ms", "-1"}), 2, "work-ms must be a whole number from 0");
  expectOneMessage(runCli({"run", "--lease-ms", "1.000"}), 2, "not '1.000'");
  expectOneMessage(runCli({"run", "--seed", "-1"}), 2, "--seed must be a whole number");
  expectOneMessage(runCli({"run", folder.write("s.toml", "\nlease = 5")}), 2,
                   "s.toml:2: unknown key 'lease'; did you mean 'lease-ms'?");
  expectOneMessage(runCli({"run", folder.file("absent.toml")}), 2, "No such file");
  expectOneMessage(runCli({"run", "--trace", folder.file("no/t.json")}), 2, "cannot write");
  expectOneMessage(runCli({"check", "--workers", "17", "--lock", "local-mutex"}), 2, "--sample");
  expectOneMessage(runCli({}), 2, "give a command");
}

TEST(Cli, NoServerGetsOneMessageAndStatusThree) {
  const Finished missing = runCli({"run", "--redis-server", "/no/such/redis-server", "--json"});
  expectOneMessage(missing, 3, "no redis-server at /no/such/redis-server");
  EXPECT_EQ(json::parse(missing.out)["verdict"], "inconclusive");
  expectOneMessage(runCli({"run", "--live", "--redis-server", "no-such-redis"}), 3,
                   "is not on PATH");
  expectOneMessage(runCli({"run", "--redis-server", "true"}), 3, "did not start");

  auto server = std::make_unique<Server>(serverUnderTest(), nullptr);
  const std::string address = server->adminEndpoint().address();
  const Finished wrong = runCli({"run", "--redis", "redis://:sesame@" + address});
  expectOneMessage(wrong, 3, "refused the user or password");
  EXPECT_THAT(wrong.out + wrong.err, Not(HasSubstr("sesame")));
  expectOneMessage(runCli({"run", "--redis", "redis://" + address}), 3, "wants a password");
  // The port stays this test's own while the server no longer listens on its loopback address.
  server->admin().require(Command("CONFIG", "SET", "bind", "127.0.0.2"));
  expectOneMessage(runCli({"run", "--redis", "redis://" + address}), 3, "Connection refused");
}

TEST(Cli, AServerThatIgnoresTheLabClockIsOfferedForLiveAlone) {
  const ScratchFolder folder;
  const std::string wrapper =
      folder.write("redis", "#!/bin/sh\nunset LD_PRELOAD\nexec redis-server \"$@\"\n");
  std::filesystem::permissions(wrapper, std::filesystem::perms::owner_all);
  expectOneMessage(runCli({"run", "--redis-server", wrapper}), 3,
                   "does not follow the lab clock, so it can run Live");
  EXPECT_EQ(runCli({"run", "--live", "--workers", "1", "--redis-server", wrapper}).status, 0);
}

TEST(Cli, AServerKilledMidRunGetsOneMessageAndStatusThree) {
  const Names longStep{"run", "--workers", "8", "--rounds", "100000", "--json"};
  for (const Names& arguments : {endlessLiveRun(), longStep}) {
    Program lab("locklab-cli", arguments);
    const std::vector<pid_t> servers =
        awaitBusyServers(lab.pid(), arguments == longStep ? 3 : socketsOfEightWorkers);
    kill(servers.at(0), SIGKILL);
    const Finished result = lab.finish();
    expectOneMessage(result, 3, "lost the connection to Redis");
    EXPECT_EQ(json::parse(result.out)["verdict"], "inconclusive");
    EXPECT_FALSE(isRunning(servers.at(1)));
  }
}

TEST(Cli, CtrlCStopsARunAndStillReports) {
  Program lab("locklab-cli", endlessLiveRun());
  awaitBusyServers(lab.pid(), socketsOfEightWorkers);
  kill(lab.pid(), SIGINT);
  const Finished result = lab.finish();
  expectOneMessage(result, 3, "it was stopped");
  const json counter = json::parse(result.out)["counter"];
  EXPECT_EQ(counter["actual"], counter["acknowledged"]);
}

TEST(Cli, NoServerOrFolderOutlivesKillNine) {
  Program lab("locklab-cli", endlessLiveRun());
  const std::vector<pid_t> servers = awaitBusyServers(lab.pid(), socketsOfEightWorkers);
  kill(lab.pid(), SIGKILL);
  lab.finish();
  EXPECT_TRUE(eventually([&] { return std::ranges::none_of(servers, isRunning); }));
  EXPECT_FALSE(lab.leftTemporaryFiles());
}

TEST(OwnServer, ListensOnLoopbackBehindAPasswordThatIsOnNoCommandLine) {
  Server server(serverUnderTest(), nullptr);
  EXPECT_EQ(server.admin().require(Command("CONFIG", "GET", "bind")).asText(), "bind 127.0.0.1");
  EXPECT_THAT(Connection({.port = server.adminEndpoint().port}).ask(Command("GET", "x")).text,
              HasSubstr("NOAUTH"));
  for (const char* file : {"/cmdline", "/environ"}) {
    std::string text;
    std::getline(std::ifstream("/proc/" + std::to_string(server.pid()) + file), text);
    EXPECT_THAT(text, Not(HasSubstr(server.adminEndpoint().password)));
  }
}

}  // namespace
}  // namespace locklab::test
