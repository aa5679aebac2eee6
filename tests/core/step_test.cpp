#include "base/files.hpp"
#include "formats/course.hpp"
#include "formats/phrases.hpp"
#include "live/runner.hpp"
#include "step/objections.hpp"
#include "story/alignment.hpp"
#include "story/listing.hpp"
#include "support/lab_helpers.hpp"

namespace locklab::test {
namespace {

class Step : public testing::Test {
 protected:
  static void play(Session& session, const Names& moves) {
    for (const std::string& move : moves) session.play(parseDirective(move).move);
  }
  locklab::Run played(std::string_view toml) { return playScenario(lab, scenarioFromText(toml)); }

  Lab lab{serverUnderTest()};
};

using LabClockTest = Step;

TEST_F(LabClockTest, ARealPauseLongerThanTheLeaseExpiresNothing) {
  Settings settings = settingsFor("ttl", 2);
  settings.lease = Millis{20};
  Session session(lab, settings);
  play(session, {"step A"});

  // Long enough for Redis's own background expiry, ten times a second, to have run too.
  Server onTheWall(serverUnderTest(), nullptr);
  onTheWall.admin().require(Command("SET", "canary", 1, "PX", 300));
  ASSERT_TRUE(
      eventually([&] { return !onTheWall.admin().require(Command("EXISTS", "canary")).ok(); }));

  play(session, {"step B"});
  EXPECT_EQ(session.run().scene.totals.won, 1);
  EXPECT_EQ(lab.server(ServerId::lock).admin().require(Command("PTTL", "lock")).number(), 20);
}

TEST_F(LabClockTest, AKeyLivesThroughItsDeadlineAndIsGoneAMillisecondLater) {
  Session session(lab, settingsFor("ttl"));
  play(session, {"step A", "stall A", "advance the clock by 250 ms", "step B"});
  EXPECT_EQ(session.run().scene.totals.won, 1);
  play(session, {"advance the clock", "step C"});
  EXPECT_EQ(session.run().scene.now, Millis{251});
  EXPECT_EQ(session.run().scene.totals.won, 2);
}

TEST_F(LabClockTest, AServerAtRestHasNoThreadThatWouldSpinOnIt) {
  for (const auto& thread : std::filesystem::directory_iterator(
           "/proc/" + std::to_string(lab.server(ServerId::lock).pid()) + "/task")) {
    EXPECT_THAT(readFile(thread.path() / "comm", mebibyte), Not(HasSubstr("jemalloc")));
  }
}

TEST_F(Step, ATransactionLeftOpenDoesNotReachTheNextRun) {
  Scenario scenario = scenarioFromText("workers = 1\nfaults = ['crash A before its EXEC']");
  scenario.settings.lock = exampleLock("watch-release");
  playScenario(lab, scenario);
  EXPECT_EQ(played("workers = 1").verdict(), Verdict::holds);
}

TEST_F(Step, RefusesImpossibleMovesAndSaysWhy) {
  Session session(lab, settingsFor("ttl"));
  const auto refusal = [&](const std::string& move) {
    return messageOf([&] { play(session, {move}); });
  };
  EXPECT_EQ(refusal("stall A"), "cannot stall A: A has not arrived");
  EXPECT_EQ(refusal("step D"), "cannot step D: D is not among this run's 3 workers");
  EXPECT_EQ(refusal("advance"), "cannot advance the clock: no timer is set");
  play(session, {"step A", "step B"});
  EXPECT_THAT(refusal("advance"), HasSubstr("A is ready to run"));
  EXPECT_EQ(refusal("step B"), "cannot step B: B sleeps until 100 ms");
  EXPECT_EQ(refusal("fail B"), "cannot fail B: B is not at work");
  play(session, {"crash A"});
  EXPECT_EQ(refusal("step A"), "cannot step A: A has crashed");
  EXPECT_THAT(refusal("advance by 101 ms"), HasSubstr("the next timer is due in 100 ms"));
  EXPECT_THAT(refusal("end"), HasSubstr("a timer has yet to run"));
  EXPECT_EQ(session.run().moves.size(), 3U);
}

TEST_F(Step, GoesBackAndContinuesDifferently) {
  Session session(lab, settingsFor("setnx", 2));
  play(session, {"step A", "step B"});
  EXPECT_EQ(session.run().scene.totals.gaveUp, 1);
  session.goBack(0);
  play(session, {"step B"});
  EXPECT_EQ(session.run().scene.judgeState.ownerOf("lock", ServerId::lock), workerAt(1));
  EXPECT_EQ(session.run().scene.totals.gaveUp, 0);
}

TEST_F(Step, TokensGetASerialNumberFromTheSecondAcquisition) {
  Names tokens;
  for (const Event& event : played("workers = 1\nrounds = 3").events) {
    if (event.kind == EventKind::lockCreated) tokens.push_back(event.key().valueText());
  }
  EXPECT_EQ(tokens, (Names{"A", "A2", "A3"}));
}

TEST_F(Step, AWaitingLockMakesWaitOverRetryPlusOneAttempts) {
  const locklab::Run run = played(
      "lock = 'blocking'\nworkers = 2\nwait-ms = 450\nfaults = ['crash A when it is inside']");
  EXPECT_EQ(run.scene[workerAt(1)].totals.commands, 5);
}

TEST_F(Step, AMutexWhoseHolderCrashedIsStuck) {
  const locklab::Run run =
      played("lock = 'local-mutex'\nhosts = 1\nfaults = ['crash A before its write']");
  EXPECT_EQ(violatedNames(run.statuses()), Names{"no-stuck-lock"});
  EXPECT_EQ(run.scene.blockerOf(workerAt(2)), workerAt(0));
}

TEST_F(Step, TheUnlockSettingDecidesWhatAnErrorLeavesBehind) {
  const std::string scenario =
      "lock = 'setnx'\nworkers = 1\nfaults = ['fail A before its write']\nunlock = ";
  EXPECT_EQ(played(scenario + "'finally'").verdict(), Verdict::holds);
  EXPECT_EQ(violatedNames(played(scenario + "'after-work'").statuses()),
            (Names{"no-stuck-lock", "no-leftover-lock"}));
}

TEST_F(Step, AFaultStrikesAtItsPointOnAnyLock) {
  const std::string fault =
      "faults = ['stall A for 250 ms before its last release command']\nlock = ";
  EXPECT_THAT(violatedNames(played(fault + "'ttl'").statuses()),
              testing::Contains("no-mis-delete"));
  EXPECT_EQ(played(fault + "'lua-release'").verdict(), Verdict::holds);
  EXPECT_EQ(played("faults = ['crash B before its first acquire command']")
                .scene[workerAt(1)]
                .totals.commands,
            0);
  EXPECT_THAT(played("faults = ['crash A before its DEL']").notes(),
              testing::ElementsAre(HasSubstr("never struck")));
}

TEST_F(Step, ALockThatLetsNobodyInDoesNotPass) {
  Scenario scenario = scenarioFromText("workers = 2");
  scenario.settings.lock = lockFromText("[[acquire]]\nsend = 'GET {key}'\nneed = 'open'");
  EXPECT_EQ(playScenario(lab, scenario).verdict(), Verdict::inconclusive);
}

TEST_F(Step, AnImpossibleLineIsAnErrorUnlessTheSettingsWereChanged) {
  Scenario scenario = scenarioFromText("schedule = [\n'run A to its end',\n'stall A']");
  EXPECT_EQ(messageOf([&] { playScenario(lab, scenario); }),
            "test.toml:3: cannot stall A: A has finished");
  scenario.adapt();
  EXPECT_THAT(playScenario(lab, scenario).notes(),
              testing::ElementsAre(HasSubstr("A has finished")));
}

TEST_F(Step, EveryCommandOfEveryLockIsMarkedInItsRealSource) {
  for (const LockKindPtr& lock : builtInLocks()) {
    const Settings settings = settingsFor(lock);
    const Listing listing = Listing::ofWorker(settings, workerAt(0));
    for (const Listing::Line& line : listing.lines()) EXPECT_LE(line.text.size(), 42U) << line.text;
    for (const Event& event : playScenario(lab, {.settings = settings}).events) {
      if (!event.isAction() && event.kind != EventKind::slept) continue;
      std::string statement;
      const Listing::Range range = listing.statementAt(event.site);
      for (int line = range.first; line < range.end; ++line)
        statement += listing.lines()[line].text;
      EXPECT_THAT(statement, HasSubstr("co_await")) << lock->name;
      if (event.kind == EventKind::received) {
        EXPECT_THAT(statement, HasSubstr("receive("));
      } else if (event.exchange() != nullptr) {
        EXPECT_THAT(statement, HasSubstr(event.phase == Phase::work
                                             ? event.exchange()->label
                                             : std::string(event.exchange()->command.verb())));
      }
    }
  }
}

TEST(Comparison, FindsWhereOutcomesFirstPart) {
  const auto parting = [](const char* lesson, const Names& names) {
    std::vector<Variant> locks;
    for (const std::string& name : names)
      locks.push_back({builtInLock(name), workloadNamed("counter")});
    const auto runs = Runner(serverUnderTest(), std::nullopt).runEach(findScenario(lesson), locks);
    const auto found = Alignment(runs).parting().value_or(Alignment::Parting{});
    return std::to_string(found.position) + " " + found.sentence;
  };
  EXPECT_EQ(parting("ttl-mis-delete", {"ttl", "lua-release"}),
            "10 With ttl, A deletes B's lock. With lua-release, A's script returns 0: it deletes "
            "nothing.");
  EXPECT_THAT(parting("stale-write", {"lua-release", "fencing"}),
              HasSubstr("With fencing, the store refuses A's write"));
  EXPECT_THAT(parting("identity-gives-up", {"identity", "blocking"}),
              HasSubstr("it will try again in 100 ms"));
  EXPECT_EQ(parting("ttl-recovers", {"ttl", "lua-release"}), "0 ");
}

}  // namespace
}  // namespace locklab::test
