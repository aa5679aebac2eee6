#include "support/programs.hpp"
#include "base/files.hpp"
#include "check/matrix.hpp"
#include "check/sample.hpp"
#include "formats/phrases.hpp"
#include "formats/recorded_run.hpp"
#include "formats/replay.hpp"
#include "formats/setting_table.hpp"
#include "live/runner.hpp"
#include "program/outside_program.hpp"
#include "program/program_lock.hpp"
#include "support/lab_helpers.hpp"
#include "support/processes.hpp"

namespace locklab::test {
namespace {

using testing::Contains;
using testing::ElementsAre;
using testing::IsEmpty;

constexpr FaultBudget noFault{0, 0};
constexpr FaultBudget oneStall{1, 0};

Settings withKind(const std::string& kind, int servers = 1) {
  return withProgram(testProgram(kind), settingsFor("none", 2), servers);
}

Settings withSlowWork(Settings settings) {
  settings.work = settings.lease + Millis{50};
  return settings;
}

/// Fails the test unless every invariant is decided.
Names brokenBy(const Settings& settings, FaultBudget budget) {
  CheckLabs labs(serverUnderTest());
  const CheckResult result = check(labs, settings, budget);
  EXPECT_THAT(result.statuses, Not(Contains(Status::unknown))) << joined(result.notes, "\n");
  return violatedNames(result.statuses);
}

Run stepped(const Settings& settings) {
  return Runner(serverUnderTest(), std::nullopt).run({.settings = settings}, {});
}

std::string failureOf(const std::string& command, Millis patience = Millis{20'000}) {
  return messageOf(
      [&] { programLock({command, 1, serverUnderTest(), patience}, settingsFor("none", 2)); });
}

TEST(Programs, GetTheVerdictsOfTheBuiltInLockWithTheSameLogic) {
  expectMatrixLike("lua-release", testProgram("plain"));
  expectMatrixLike("ttl", testProgram("get-then-del"));
}

TEST(Programs, RenewingHoldsUnderSlowWorkAndBreaksUnderAStall) {
  EXPECT_THAT(brokenBy(withSlowWork(withKind("plain")), noFault), Contains("mutual-exclusion"));
  const Settings renewing = withKind("renewing");
  EXPECT_THAT(brokenBy(withSlowWork(renewing), noFault), IsEmpty());
  EXPECT_THAT(brokenBy(renewing, oneStall), ElementsAre("mutual-exclusion", "no-lost-update"));
}

TEST(Programs, ARenewalThatIgnoresTheOwnerIsCaught) {
  EXPECT_THAT(brokenBy(withKind("renewing-any"), oneStall), Contains("no-mis-delete"));
}

TEST(Programs, AReleaseThatErasesItsOwnSignalIsCaught) {
  EXPECT_THAT(brokenBy(withKind("popping"), noFault), IsEmpty());
  EXPECT_THAT(brokenBy(withKind("erasing"), noFault), ElementsAre("no-missed-wake-up"));
}

TEST(Programs, ASubscriberIsWokenByTheRelease) {
  const Settings settings = withKind("subscribing");
  const locklab::Run run = stepped(settings);
  EXPECT_EQ(countOf(run, EventKind::entered), 2);
  EXPECT_EQ(run.scene.now, 2 * settings.work);
  EXPECT_THAT(brokenBy(settings, noFault), IsEmpty());
}

TEST(Programs, ADeadlineInAValueIsOutwaited) {
  const Settings settings = withKind("deadline");
  EXPECT_THAT(brokenBy(settings, {0, 1}), IsEmpty());
  EXPECT_THAT(brokenBy(settings, oneStall), Contains("mutual-exclusion"));
}

TEST(Programs, WhatOnlyANewProcessDoesIsChecked) {
  Settings settings = settingsFor("none", 2);
  settings.wait = {};
  EXPECT_THAT(brokenBy(withProgram(testProgram("unsafe-at-first"), settings), oneStall),
              Contains("no-mis-delete"));
}

TEST(Programs, AFunctionRunsAsAScript) {
  EXPECT_THAT(brokenBy(withKind("function"), {0, 1}), IsEmpty());
}

TEST(Programs, OneThatCannotReloadItsScriptGetsNoVerdictOnARestart) {
  const Settings settings = withKind("preloading");
  EXPECT_THAT(brokenBy(settings, noFault), IsEmpty());
  CheckLabs labs(serverUnderTest());
  const CheckResult result = check(labs, settings, {.stalls = 0, .crashes = 0, .restarts = 1});
  EXPECT_EQ(result.verdict(), Verdict::inconclusive);
  EXPECT_THAT(result.notes, Contains(HasSubstr("NOSCRIPT")));
}

TEST(Programs, AQuorumOutlivesTheRestartThatBreaksOneServer) {
  constexpr FaultBudget restart{.stalls = 0, .crashes = 0, .restarts = 1};
  EXPECT_THAT(brokenBy(withKind("quorum"), restart), Contains("mutual-exclusion"));
  // With four servers two majorities share two, so one restart is not enough.
  Settings settings = settingsFor("none", 2);
  settings.wait = {};
  EXPECT_THAT(brokenBy(withProgram(testProgram("quorum"), settings, 4), restart),
              Not(Contains("mutual-exclusion")));
}

TEST(Programs, ASemaphoreIsJudgedByItsPermits) {
  Settings settings = settingsFor("none", 3);
  settings.wait = {};
  EXPECT_THAT(brokenBy(withProgram(testProgram("semaphore"), settings), noFault),
              Contains("mutual-exclusion"));
  settings.permits = 2;
  EXPECT_THAT(brokenBy(withProgram(testProgram("semaphore"), settings), noFault), IsEmpty());
}

TEST(Programs, ServeEveryWorkloadThatTakesALock) {
  const LockKindPtr program = withKind("plain").lock;
  for (const auto& workload : builtInWorkloads()) {
    if (!workload->version.usesLock) continue;
    Settings settings = settingsFor("lua-release", 2);
    changeWorkload(settings, &*workload);
    const locklab::Run builtIn = stepped(settings);
    settings.lock = program;
    const locklab::Run run = stepped(settings);
    EXPECT_EQ(run.caveats.failure, "") << workload->name();
    EXPECT_EQ(countOf(run, EventKind::entered), countOf(builtIn, EventKind::entered))
        << workload->name();
  }
}

TEST(Programs, ReadLikeAnyOtherLock) {
  const locklab::Run run = stepped(withKind("plain"));
  Names said;
  for (const Event& event : run.events) {
    if (event.kind == EventKind::command) said.emplace_back(event.exchange()->command.brief());
    if (event.kind == EventKind::command) said.emplace_back(event.exchange()->name());
    if (event.kind == EventKind::logged) said.push_back(event.as<LogLine>().text);
  }
  EXPECT_THAT(said, testing::IsSupersetOf({"SET lock A NX PX 250", "SET lock B NX PX 250",
                                           "GET, DEL", "my token is B"}));
}

TEST(Programs, TheSameScheduleGivesTheSameEvents) {
  expectRepeats(testProgram("renewing"), 20);
}

TEST(Programs, OneThatDoesNotRepeatItselfIsInconclusiveButCanBeSampled) {
  const Settings settings = withSlowWork(withKind("jittering"));
  CheckLabs labs(serverUnderTest());
  const CheckResult checked = check(labs, settings, noFault);
  EXPECT_EQ(checked.verdict(), Verdict::inconclusive);
  EXPECT_THAT(checked.notes,
              Contains(testing::AllOf(HasSubstr("does not repeat itself"), HasSubstr("SET lock A"),
                                      HasSubstr("--sample"))));
  const CheckResult sampled = sample(labs, settings, noFault, {.schedules = 10, .seed = 1});
  EXPECT_EQ(sampled.samples, 10) << joined(sampled.notes, "\n");
  EXPECT_TRUE(sampled.anyoneServed);
}

TEST(Programs, EachKindOfMisbehaviourGetsItsOwnMessageWithTheLog) {
  const auto says = [](const char* why, const char* log) {
    return testing::AllOf(HasSubstr(why), HasSubstr(log));
  };
  EXPECT_THAT(failureOf("echo no licence >&2; exit 7"), says("exited with status 7", "no licence"));
  EXPECT_THAT(failureOf("no-such-program"), says("exited with status 127", "not found"));
  EXPECT_THAT(failureOf("kill -SEGV $$"), HasSubstr("killed by signal 11"));
  EXPECT_THAT(failureOf("while read line; do echo pardon; done"),
              says("never connected", "pardon"));
  EXPECT_THAT(failureOf("while read line; do echo acquired; done"), HasSubstr("never connected"));
  EXPECT_THAT(failureOf("while read line; do echo released; done"),
              HasSubstr("answered \"released\" to \"acquire lock\""));
  EXPECT_THAT(failureOf(testProgram("mute")),
              says("has not answered \"acquire lock\"", "my token"));
  EXPECT_THAT(failureOf(testProgram("spinning"), Millis{500}), HasSubstr("must sleep"));
  EXPECT_THAT(failureOf("yes", Millis{500}), HasSubstr("must sleep"));
  EXPECT_THAT(failureOf(" "), HasSubstr("empty"));
}

TEST(Programs, ATraceHasNoCommandAndReplaysOnlyWithTheProgram) {
  const Settings settings =
      withProgram("SECRET=1 " + testProgram("renewing"), settingsFor("none", 2));
  const std::string text = traceText(stepped(settings));
  EXPECT_THAT(text, testing::AllOf(Not(HasSubstr("SECRET")), Not(HasSubstr(LOCKLAB_BIN_DIR))));
  Trace trace = parseTrace(text, "trace.json");
  Lab lab(serverUnderTest());
  EXPECT_THAT(messageOf([&] { replay(lab, trace); }), HasSubstr("--program"));
  trace.settings.lock = withKind("renewing").lock;
  EXPECT_EQ(replay(lab, trace).parting, "");
}

TEST(Programs, ATraceOpensWithEveryEventOfItsRun) {
  Settings settings = withKind("renewing");
  settings.faults = {parseFault("stall A for 300 ms before its last work command")};
  const locklab::Run run = stepped(settings);
  const locklab::Run opened = recordedRun(parseTrace(traceText(run), "trace.json"));
  ASSERT_EQ(opened.events.size(), run.events.size());
  for (std::size_t index = 0; index < run.events.size(); ++index) {
    const Event& event = run.events[index];
    EXPECT_EQ(opened.events[index].kind, event.kind);
    if (event.exchange() == nullptr) continue;
    ASSERT_NE(opened.events[index].exchange(), nullptr);
    EXPECT_EQ(opened.events[index].exchange()->command, event.exchange()->command);
  }
}

TEST(Programs, RunLive) {
  Settings settings = withKind("renewing");
  settings.workers = 3;
  settings.work = Millis{1};
  settings.lease = settings.wait = Millis{30'000};
  const locklab::Run run =
      Runner(serverUnderTest(), std::nullopt).run({.mode = Mode::live, .settings = settings}, {});
  EXPECT_EQ(run.caveats.failure, "");
  EXPECT_EQ(countOf(run, EventKind::entered), 3);
  EXPECT_EQ(run.verdict(), Verdict::holds);
}

TEST(Programs, ALiveCrashKillsTheProcessAndSoItsRenewals) {
  Settings settings = withKind("renewing");
  settings.workers = 1;
  settings.faults = {parseFault("crash A before its last work command")};
  const locklab::Run run =
      Runner(serverUnderTest(), std::nullopt).run({.mode = Mode::live, .settings = settings}, {});
  EXPECT_EQ(run.caveats.failure, "");
  EXPECT_EQ(countOf(run, EventKind::crashed), 1);
  EXPECT_EQ(run.statuses().at(indexOf(InvariantId::noStuckLock)), Status::holds);
}

}  // namespace
}  // namespace locklab::test
