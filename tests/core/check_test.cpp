#include <algorithm>
#include "check/matrix.hpp"
#include "check/sample.hpp"
#include "formats/course.hpp"
#include "formats/phrases.hpp"
#include "support/lab_helpers.hpp"

namespace locklab::test {
namespace {

class Check : public testing::Test {
 protected:
  CheckResult checked(const LockKindPtr& lock, FaultBudget budget, int workers = 2) {
    return check(labs, settingsFor(lock, workers), budget);
  }
  Names broken(std::string_view lockText, FaultBudget budget) {
    const CheckResult result = checked(lockFromText(lockText), budget);
    EXPECT_EQ(std::ranges::count(result.statuses, Status::unknown), 0) << joined(result.notes, " ");
    return violatedNames(result.statuses);
  }
  static Names movesOf(const CheckResult& result, InvariantId id) {
    Names moves;
    if (const auto& run = result.counterexamples.at(indexOf(id))) {
      for (const Move& move : run->schedule()) moves.push_back(textOf(move));
    }
    return moves;
  }

  CheckLabs labs{serverUnderTest()};
};

using ReferenceVerdicts = Check;
using CheckLockFile = Check;

Names overlapAndLoss() {
  return {"mutual-exclusion", "no-lost-update"};
}
Names allButStuck() {
  return {"mutual-exclusion", "no-mis-delete", "no-lost-update"};
}

TEST_F(ReferenceVerdicts, AllFiftyCellsOfTheMatrixAgree) {
  const std::vector<ReferenceCell> cells = referenceCells();
  ASSERT_EQ(cells.size(), 50U);
  MatrixRow row;
  for (std::size_t index = 0; index < cells.size(); ++index) {
    const std::size_t column = index % matrixColumns(Failing::workers).size();
    if (column == 0) row = matrixRow(labs, defaultSettings(), builtInLock(cells[index].lock));
    ASSERT_EQ(matrixColumns(Failing::workers)[column].name, cells[index].adversity);
    for (const Invariant& rule : invariantsOf(defaultSettings())) {
      if (rule.id == InvariantId::noLeftoverLock) continue;  // The model does not have it.
      const bool listed = std::ranges::count(cells[index].violated, rule.name) > 0;
      EXPECT_EQ(nameOf(row.cells[column].statuses.at(indexOf(rule.id))),
                listed ? "violated" : "holds")
          << cells[index].lock << ", " << cells[index].adversity << ", " << rule.name;
    }
  }
}

TEST_F(ReferenceVerdicts, TheLocksThatTheModelLacksAreAsReasoned) {
  const auto row = [&](const char* lock, int hosts) {
    std::vector<Names> cells;
    Settings settings = defaultSettings();
    settings.hosts = hosts;
    for (const CheckResult& cell : matrixRow(labs, settings, builtInLock(lock)).cells) {
      cells.push_back(violatedNames(cell.statuses));
    }
    return cells;
  };
  // A careless loser that read the winner's millisecond takes the lock for its own.
  EXPECT_EQ(row("timestamp", 2),
            (std::vector<Names>{{}, allButStuck(), overlapAndLoss(), allButStuck(), {}}));
  EXPECT_EQ(row("local-mutex", 1), (std::vector<Names>{{}, {}, {}, {}, {"no-stuck-lock"}}));
  EXPECT_EQ(row("local-mutex", 2).front(), overlapAndLoss());
}

TEST_F(Check, WaitingIsWhatServesEveryone) {
  EXPECT_EQ(matrixRow(labs, defaultSettings(), builtInLock("identity")).served, 1);
  EXPECT_EQ(matrixRow(labs, defaultSettings(), builtInLock("blocking")).served, 3);
}

TEST_F(Check, ACounterexampleIsShortestAndReadsAsAStory) {
  EXPECT_EQ(movesOf(checked(builtInLock("ttl"), {1, 1}, 3), InvariantId::noMisDelete),
            (Names{"step A", "step A", "advance the clock", "step A", "step A", "stall A",
                   "advance the clock", "step B", "resume A", "step A"}));
  EXPECT_EQ(movesOf(checked(builtInLock("blocking"), {1, 1}, 3), InvariantId::noStuckLock),
            (Names{"step A", "crash A", "end the run"}));
}

TEST_F(Check, StateCountsAreAsPinned) {
  EXPECT_EQ(checked(builtInLock("setnx"), {0, 0}).states, 11U);
  EXPECT_EQ(checked(builtInLock("lua-release"), {1, 1}, 3).states, 222U);
  EXPECT_EQ(checked(builtInLock("fencing"), {1, 1}, 5).states, 1608U);
}

TEST_F(Check, AnErrorCountsOnlyWhereTheBudgetHasOne) {
  Settings settings = settingsFor("blocking");
  settings.unlock = Unlock::afterWork;
  EXPECT_EQ(check(labs, settings, {1, 0, 0}).verdict(), Verdict::holds);
  EXPECT_EQ(violatedNames(check(labs, settings, {0, 0, 1}).statuses),
            (Names{"no-stuck-lock", "no-leftover-lock"}));
}

TEST_F(Check, ALimitOrACancellationNeverGivesHolds) {
  const auto cutShort = [&](const CheckControl& control) {
    const CheckResult result = check(labs, settingsFor("blocking", 9), {2, 0}, control);
    EXPECT_EQ(result.statuses, allUnknown(defaultSettings()));
    return joined(result.notes, " ");
  };
  EXPECT_THAT(cutShort({.mostBytes = 1000}), HasSubstr("memory limit"));
  EXPECT_THAT(cutShort({.mostTime = std::chrono::seconds(0)}), HasSubstr("time limit"));
  std::stop_source stop;
  stop.request_stop();
  EXPECT_THAT(cutShort({.stop = stop.get_token()}), HasSubstr("cancelled"));
}

TEST_F(Check, SamplingFindsAndShrinksAFailureButProvesNothing) {
  const CheckResult result = sample(labs, settingsFor("ttl-plain-del", 30), {1, 0}, {60, 1});
  EXPECT_EQ(result.statuses, counterStatuses({Status::violated, Status::violated, Status::violated,
                                              Status::unknown, Status::unknown}));
  EXPECT_EQ(movesOf(result, InvariantId::mutualExclusion),
            (Names{"step A", "stall A", "advance the clock", "step B"}));
  EXPECT_EQ(sample(labs, settingsFor("blocking"), {1, 0}, {20, 1}).verdict(),
            Verdict::inconclusive);
}

TEST_F(CheckLockFile, TheExamplesGetTheirRightVerdicts) {
  for (const char* safe : {"my-lock", "watch-release", "hash-owner"}) {
    EXPECT_EQ(broken(exampleLock(safe)->fileText, {0, 1}), Names{}) << safe;
    EXPECT_EQ(broken(exampleLock(safe)->fileText, {2, 1}), overlapAndLoss()) << safe;
  }
  const std::string deadline = exampleLock("deadline-in-value")->fileText;
  EXPECT_EQ(broken(deadline, {0, 1}), Names{});
  EXPECT_EQ(broken(deadline, {1, 0}), allButStuck());
  EXPECT_THAT(checked(lockFromText(deadline), {0, 0}).bounds(),
              HasSubstr("the code reads the time"));
}

TEST_F(CheckLockFile, ATransactionWithoutWatchIsNoProtection) {
  std::string text = exampleLock("watch-release")->fileText;
  text.replace(text.find("WATCH {key}"), 5, "EXISTS");
  EXPECT_EQ(broken(text, {1, 0}), allButStuck());
}

TEST_F(CheckLockFile, ALosersWriteDoesNotMakeTheLockItsOwn) {
  const std::string counting =
      "[[acquire]]\nsend = 'INCR {key}'\nneed = 1\n[[release]]\nsend = 'DEL {key}'";
  EXPECT_EQ(broken(counting, {1, 0}), Names{});
  EXPECT_EQ(broken(counting, {0, 1}), Names{"no-stuck-lock"});
}

TEST_F(CheckLockFile, ALockUnderAKeyOfItsOwnIsStillWatched) {
  EXPECT_EQ(broken("[[acquire]]\nsend = 'SET app:{key} 1 NX PX {lease_ms}'\nneed = 'OK'\n"
                   "[[release]]\nsend = 'UNLINK app:{key}'",
                   {1, 0}),
            allButStuck());
}

TEST_F(CheckLockFile, ALockThatOrdersTokensIsNotTakenForSymmetric) {
  // Only a lower token may take the lock over, so it breaks only if B comes before A.
  EXPECT_EQ(broken(R"toml([[acquire]]
script = "local v = redis.call('GET', KEYS[1]) if v and v < ARGV[1] then return 0 end return redis.call('SET', KEYS[1], ARGV[1], 'PX', ARGV[2])"
need = "OK")toml",
                   {0, 0}),
            (Names{"mutual-exclusion", "no-lost-update", "no-leftover-lock"}));
}

TEST_F(CheckLockFile, WhatCannotBeJudgedIsInconclusiveWithTheReason) {
  const auto reason = [&](const std::string& step) {
    const CheckResult result = checked(lockFromText("[[acquire]]\n" + step), {0, 0});
    EXPECT_EQ(result.statuses, allUnknown(defaultSettings())) << step;
    return joined(result.notes, " ");
  };
  EXPECT_THAT(reason("script = 'return math.random(2)'\nneed = 1"), HasSubstr("math.random"));
  EXPECT_THAT(reason("script = \"return math['ran'..'dom'](1000000)\""),
              HasSubstr("not deterministic"));
  EXPECT_THAT(
      reason("send = 'SET {key} 1 NX PX 9'\nneed = 'ok'"),
      testing::AllOf(HasSubstr("No schedule lets any worker acquire"), HasSubstr("PX 9 → OK")));
  EXPECT_THAT(reason("script = \"return redis.error_reply('NOPE not today')\""),
              HasSubstr("NOPE not today"));
  EXPECT_THAT(reason("send = 'SET {key} 1 NX XX'"),
              HasSubstr("at line 2 of the lock file: the command is malformed (ERR syntax error)"));
  EXPECT_THAT(reason("send = 'HPEXPIRE {key} 9 FIELDS 1 {token}'"), HasSubstr("not of fields"));
  EXPECT_THAT(reason("send = 'GRAB {token}'"), HasSubstr("this Redis has no command GRAB"));
  EXPECT_THAT(reason("script = 'if then'"), HasSubstr("Error compiling script"));
}

TEST_F(CheckLockFile, CannotAdministerTheServerOrBlockIt) {
  for (const char* command :
       {"FLUSHALL", "CONFIG GET dir", "SAVE", "SHUTDOWN", "DEBUG SLEEP 0", "ACL WHOAMI",
        "CLIENT PAUSE 1", "SELECT 1", "BLPOP {key} 0", "SUBSCRIBE news", "MONITOR"}) {
    const CheckResult result =
        checked(lockFromText(std::string("[[acquire]]\nsend = '") + command + "'"), {0, 0});
    EXPECT_THAT(joined(result.notes, " "),
                testing::AllOf(HasSubstr("a lock may not use"), Not(HasSubstr("NOPERM"))))
        << command;
  }
  const CheckResult scripted =
      checked(lockFromText("[[acquire]]\nscript = \"redis.call('FLUSHALL')\""), {0, 0});
  EXPECT_THAT(joined(scripted.notes, " "),
              HasSubstr("the script calls a command that a lock may not use"));
}

TEST_F(CheckLockFile, AnEndlessScriptThatHasWrittenIsStoppedAndTheLabGoesOn) {
  const auto endless =
      lockFromText("[[acquire]]\nscript = \"redis.call('SET', KEYS[1], 1) while true do end\"");
  EXPECT_THAT(joined(checked(endless, {0, 0}).notes, " "), HasSubstr("endless script"));
  EXPECT_EQ(checked(builtInLock("setnx"), {0, 0}).verdict(), Verdict::holds);
}

}  // namespace
}  // namespace locklab::test
