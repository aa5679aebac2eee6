#include "core/generators.hpp"
#include "formats/replay.hpp"
#include "live/known_keys.hpp"
#include "live/live_run.hpp"

namespace locklab::test {
namespace {

/// Empty if the trace replays, and else what was said beforehand.
std::string replayOrExcuse(Lab& lab, const Settings& settings, std::uint64_t seed = 0) {
  const locklab::Run run = runLive(settings, {.program = serverUnderTest(), .seed = seed});
  const std::string text = traceText(run);
  std::string excuse = whyNotReplayable(run);
  const std::string found = messageOf([&] {
    const Replay replayed = replay(lab, parseTrace(text, "trace.json"));
    if (!replayed.parting.empty()) throw LabError(replayed.parting);
    if (replayed.run.statuses() != run.statuses()) throw LabError("the verdict has changed");
  });
  EXPECT_EQ(run.caveats.failure, "");
  EXPECT_EQ(found.empty(), excuse.empty()) << found;
  EXPECT_THAT(found, HasSubstr(excuse));
  EXPECT_EQ(text.find("not_replayable") == std::string::npos, excuse.empty());
  return excuse;
}

TEST(LiveReplay, KeysThatExpireOneByOneDoSoAgain) {
  Lab lab(serverUnderTest());
  for (const char* toml : {"workload = 'job-period-key'\nworkers = 5\nhosts = 5\nrounds = "
                           "4\nlease-ms = 30\nwork-ms = 5\nperiod-ms = 60\nskew-ms = 50",
                           "workload = 'users-per-id'\nworkers = 8\nusers = 3\nrounds = "
                           "3\nlease-ms = 20\nwork-ms = 25\nretry-ms = 3",
                           "lock = 'redlock'\nrounds = 4\nstall-rate = 10\nstall-ms = 30\nlease-ms "
                           "= 25\nwork-ms = 5\nretry-ms = 5\nwait-ms = 50"}) {
    EXPECT_EQ(replayOrExcuse(lab, scenarioFromText(toml).settings), "") << toml;
  }
}

TEST(LiveReplay, ATraceOfAnyLockReplaysOrSaysBeforehandThatItCannot) {
  Lab lab(serverUnderTest());
  int replayed = 0;
  EXPECT_EQ(
      "", counterexampleTo(40, [&] {
        Settings settings =
            scenarioFromText(
                "workers = 4\nrounds = 3\nlease-ms = 8\nwork-ms = 4\nretry-ms = 2\nwait-ms = 20\n"
                "stall-rate = 10\nstall-ms = 10\ncrash-rate = 1")
                .settings;
        settings.lock = pickLock();
        replayed += replayOrExcuse(lab, settings, pickNumber(0, 1000)).empty() ? 1 : 0;
        RC_ASSERT(!testing::Test::HasFailure());
      }));
  EXPECT_GT(replayed, 10);
}

TEST(LiveReplay, AStepTraceThatARefusedCommandEndedReplaysUpToThere) {
  Lab lab(serverUnderTest());
  const locklab::Run run = playScenario(
      lab, {.settings = settingsFor(
                lockFromText("[[acquire]]\nsend = 'PING'\n[[release]]\nsend = 'DELL {key}'"))});
  const Replay replayed = replay(lab, parseTrace(traceText(run), "trace.json"));
  EXPECT_EQ(replayed.parting, "");
  EXPECT_THAT(replayed.run.caveats.failure, HasSubstr("no command DELL"));
}

TEST(PresenceProbe, AgreesWithTheRealAcquireOfEachLockThatItStandsFor) {
  Lab lab(serverUnderTest());
  for (const LockKindPtr& lock : builtInLocks()) {
    if (lock->traits.opaque) continue;
    const Settings settings = settingsFor(lock);
    lab.reset(settings);
    Oracle oracle(lab, settings, Oracle::Role::guest);
    OracleProbe real(settings, oracle);
    LockKeys taken{"lock"};
    for (int number = 1; number <= lock->traits.servers; ++number)
      taken.servers.push_back({lockServer(number)});
    ASSERT_EQ(OracleProbe(settings, oracle, {}, "holder").attempt(taken), Admission::admitted)
        << lock->name;
    for (LockKeys::OnServer& server : taken.servers) {
      std::erase_if(server.keys,
                    [&](const KeyState& key) { return !mayBeLockKey(settings, key.name); });
    }
    for (LockKeys::OnServer& server : taken.servers) {
      for (const Millis wait : {Millis{}, settings.lease, settings.lease + Millis{1}})
        EXPECT_EQ(PresenceProbe().admissionAfter(taken, wait), real.admissionAfter(taken, wait))
            << lock->name;
      server.keys.clear();
    }
  }
}

}  // namespace
}  // namespace locklab::test
