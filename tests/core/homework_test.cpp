#include <fmt/format.h>
#include <sys/stat.h>

#include <regex>

#include "formats/course.hpp"
#include "formats/scenario_file.hpp"
#include "homework/grade_sheet.hpp"
#include "homework/solution.hpp"
#include "support/lab_helpers.hpp"
#include "support/processes.hpp"

namespace locklab::test {
namespace {

constexpr auto onlyPings = "[[acquire]]\nsend = 'PING'\n[[release]]\nsend = 'PING'\n";

std::string textOfBuiltIn(std::string_view name) {
  return lockFileOf(*builtInLock(name)).value_or("");
}

std::string withChange(std::string text, std::string_view old, std::string_view by) {
  return text.replace(text.find(old), old.size(), by);
}

/// What a student who has understood it would hand in.
std::string modelAnswer(const Assignment& assignment) {
  const std::string& start = assignment.start;
  if (assignment.name == "make-it-release") return withChange(start, "DEL {token}", "DEL {key}");
  if (assignment.name == "survive-a-crash") {
    return "[[acquire]]\nsend = 'SET {key} {token} NX EX {lease_s}'\nneed = 'OK'\n"
           "[[release]]\nsend = 'DEL {key}'\n";
  }
  if (assignment.name == "release-only-your-own") {
    return start.substr(0, start.find("[[release]]")) +
           "[[release]]\nargs = ['held-by-{token}']\nscript = \"if redis.call('GET', KEYS[1]) == "
           "ARGV[1] then redis.call('DEL', KEYS[1]) end\"\n";
  }
  if (assignment.name == "stop-the-stale-write") return textOfBuiltIn("fencing");
  return start + withChange(start.substr(start.find("[[release]]")), "release", "on_failure");
}

class Homework : public testing::Test {
 protected:
  Grade gradeOf(const Assignment& assignment, std::string_view text) {
    return grader.grade(assignment, text, "mine.toml", {});
  }

  Grader grader{serverUnderTest()};
};

TEST_F(Homework, EachAssignmentIsPassedByASolutionAndByNothingThatIsGiven) {
  ASSERT_EQ(assignmentNames().size(), 5U);
  for (const std::string& name : assignmentNames()) {
    const Assignment assignment = findAssignment(name);
    const Grade solved = gradeOf(assignment, modelAnswer(assignment));
    EXPECT_EQ(solved.result(), GradeResult::passed) << name << ": " << solved.reason();
    const Grade given = gradeOf(assignment, assignment.start);
    ASSERT_EQ(given.result(), GradeResult::failed) << name;
    EXPECT_NE(given.firstNotPassed()->counterexample, nullptr) << name;
    EXPECT_EQ(gradeOf(assignment, exampleLocks().front()->fileText).result(), GradeResult::failed)
        << name;
    EXPECT_EQ(gradeOf(assignment, onlyPings).result(), GradeResult::failed) << name;
  }
}

TEST_F(Homework, EveryAssignmentAsksThatALockServesFreesAndExcludes) {
  const Assignment bare = parseAssignment("goal = 'Any lock.'\nstart = 'setnx'", "bare.toml");
  const auto firstFailed = [&](const std::string& text) {
    const Grade grade = gradeOf(bare, text);
    return grade.firstNotPassed() != nullptr ? grade.firstNotPassed()->title : "";
  };
  const std::string ttl = textOfBuiltIn("ttl");
  EXPECT_EQ(firstFailed(ttl), "");
  EXPECT_EQ(firstFailed(withChange(ttl, "\"OK\"", "\"NO\"")), "It serves its workers");
  EXPECT_EQ(firstFailed(withChange(ttl, "DEL", "EXISTS")), "It frees the lock");
  EXPECT_EQ(firstFailed(onlyPings), "It keeps other workers out");
}

TEST_F(Homework, ALockThatDodgesTheFaultDoesNotPass) {
  const Assignment crash = findAssignment("survive-a-crash");
  EXPECT_EQ(gradeOf(crash, withChange(modelAnswer(crash), "{lease_s}", "86400")).result(),
            GradeResult::failed);
  EXPECT_EQ(gradeOf(findAssignment("stop-the-stale-write"), textOfBuiltIn("blocking")).result(),
            GradeResult::failed);
  const Assignment lost = findAssignment("survive-a-lost-reply");
  EXPECT_EQ(gradeOf(lost, lost.start + "[[on_failure]]\nsend = 'DEL {key}'").result(),
            GradeResult::failed);
}

TEST_F(Homework, AChallengesSolutionIsReplayedOnTheChallengesOwnTerms) {
  const Assignment lua = findAssignment("challenge-lua");
  const std::string moves =
      "schedule = ['run A until its write', 'stall A', 'wait 300 ms', 'run B to its end', "
      "'resume A', 'run A to its end'";
  EXPECT_THAT(gradeOf(lua, moves + "]").reason(), HasSubstr("Solved in"));
  // The rest of the run, in turns, would lose an update here.
  EXPECT_THAT(gradeOf(lua, moves.substr(0, moves.find(", 'resume")) + "]").reason(),
              HasSubstr("do not break no-lost-update"));
  EXPECT_THAT(
      gradeOf(lua, "stalls = 9\n" +
                       withChange(moves, "'stall A'", "'stall A', 'resume A', 'stall A'") + "]")
          .reason(),
      HasSubstr("the budget has no such fault left"));
  EXPECT_EQ(gradeOf(lua,
                    "lock = 'none'\nschedule = ['run A until its write', 'run B to its end', "
                    "'run A to its end']\n[expect]\nviolated = ['no-lost-update']")
                .result(),
            GradeResult::failed);
  EXPECT_EQ(gradeOf(lua, scenarioText(findScenario("challenge-lua"))).result(), GradeResult::error);
  const std::string claim = impossibilityText(findScenario("challenge-fence"));
  EXPECT_EQ(gradeOf(findAssignment("challenge-fence"), claim).result(), GradeResult::passed);
  EXPECT_EQ(gradeOf(lua, claim).result(), GradeResult::failed);
}

TEST(GradeSheet, ABadSubmissionFailsItsOwnRowAndNamesStayText) {
  const ScratchFolder folder;
  const Assignment assignment = findAssignment("make-it-release");
  const std::string good = modelAnswer(assignment);
  folder.write("007", good);
  folder.write("=1+1.toml", "[[acquire");
  folder.write("s2.toml", "[[acquire]]\nscript = 'while true do end'");
  folder.write("s10.toml", "\xEF\xBB\xBF" + std::regex_replace(good, std::regex("\n"), "\r\n"));
  ASSERT_EQ(mkfifo(folder.file("s11.toml").c_str(), 0600), 0);
  folder.write("张三, \"A\".toml", good);
  folder.write(".DS_Store", "");
  std::vector<GradeRow> rows;
  gradeEach(serverUnderTest(), assignment, folder.path(), submissionsIn(folder.path()), {},
            [&](GradeRow row) { rows.push_back(std::move(row)); });
  Names results;
  for (const auto& [file, grade] : rows)
    results.push_back(fmt::format("{} {}", file, nameOf(grade.result())));
  EXPECT_EQ(results, (Names{"007 passed", "=1+1.toml error", "s2.toml error", "s10.toml passed",
                            "s11.toml error", "张三, \"A\".toml passed"}));
  const std::string csv = gradesCsv(assignment, rows);
  EXPECT_THAT(csv, HasSubstr("\r\n\"'007\",passed,5,5,,,passed"));
  EXPECT_THAT(csv, HasSubstr("\r\n\"'=1+1.toml\",error,0,5,,\"'=1+1.toml:1: "));
  EXPECT_THAT(csv, HasSubstr("\r\n\"张三, \"\"A\"\".toml\",passed"));
}

TEST(AssignmentFile, SaysWhatIsWrongAndWhere) {
  const auto complaint = [](const std::string& text) {
    return messageOf([&] { parseAssignment(text, "a.toml"); });
  };
  EXPECT_THAT(complaint("start = 'ttl'"), HasSubstr("needs a goal"));
  EXPECT_THAT(complaint("goal = 'g'"), HasSubstr("needs a lock to start from"));
  EXPECT_THAT(complaint("goal = 'g'\nstart = 'redlock'"),
              HasSubstr("a.toml:2: a lock file cannot express redlock"));
  EXPECT_THAT(complaint("goal = 'g'\nstart = 'ttl'\n[[check]]\nstalls = 1"),
              HasSubstr("a.toml:3: a check needs"));
  EXPECT_THAT(complaint("goal = 'g'\nstart = 'ttl'\n[[check]]\nholds = ['no-misdelete']"),
              HasSubstr("a.toml:4: unknown invariant"));
}

/// Who sent what and when, and what came back. A script's layout is left out.
Names commandsOf(const Run& run) {
  Names commands;
  for (const Event& event : run.events) {
    if (event.kind != EventKind::command) continue;
    std::string line = fmt::format("{} {} {} →", event.at.count(), nameOf(event.worker),
                                   event.exchange()->reply.asText());
    for (const std::string_view word : event.exchange()->command.words()) {
      line += " ";
      std::ranges::copy_if(word, std::back_inserter(line),
                           [](char letter) { return letter != ' ' && letter != '\n'; });
    }
    commands.push_back(line);
  }
  return commands;
}

TEST(BuiltInLockFiles, SendWhatTheBuiltInsSend) {
  Lab lab(serverUnderTest());
  Names expressed;
  for (const LockKindPtr& builtIn : builtInLocks()) {
    const std::optional<std::string> text = lockFileOf(*builtIn);
    if (!text) continue;
    expressed.push_back(builtIn->name);
    for (const char* more :
         {"rounds = 2", "stall-rate = 20\ncrash-rate = 3\nerror-rate = 5\nrounds = 2",
          "unlock = 'always'\nwork-ms = 300", "workload = 'counter-nested'",
          R"(faults = ["lose A's reply to its first acquire command",
                       "lose B's reply to its last acquire command"])"}) {
      Scenario scenario = scenarioFromText(
          fmt::format("lock = '{}'\nseed = {}\n{}", builtIn->name, expressed.size(), more));
      const locklab::Run original = playScenario(lab, scenario);
      scenario.settings.lock = lockFromText(*text);
      const locklab::Run copy = playScenario(lab, scenario);
      ASSERT_FALSE(commandsOf(original).empty());
      EXPECT_EQ(commandsOf(copy), commandsOf(original)) << builtIn->name << ": " << more;
      EXPECT_EQ(copy.statuses(), original.statuses()) << builtIn->name << ": " << more;
    }
  }
  EXPECT_THAT(expressed, testing::IsSupersetOf(courseLockNames()));
  EXPECT_THAT(expressed, testing::IsSupersetOf({"timestamp", "fencing", "own-token", "reentrant"}));
}

TEST(BuiltInLockFiles, BreakWhatTheBuiltInsBreak) {
  CheckLabs labs(serverUnderTest());
  for (const LockKindPtr& builtIn : builtInLocks()) {
    const std::optional<std::string> text = lockFileOf(*builtIn);
    if (!text) continue;
    EXPECT_EQ(check(labs, settingsFor(lockFromText(*text), 2), {}).statuses,
              check(labs, settingsFor(builtIn, 2), {}).statuses)
        << builtIn->name;
  }
}

Names lockCommandsOf(const std::string& lock, const std::string& settings) {
  Lab lab(serverUnderTest());
  Scenario scenario = scenarioFromText(settings);
  scenario.settings.lock = lockFromText(lock);
  Names sent;
  for (const locklab::Run run = playScenario(lab, scenario); const Event& event : run.events) {
    if (event.kind == EventKind::command && event.phase != Phase::work &&
        event.worker != WorkerId::nobody)
      sent.push_back(event.exchange()->command.text());
  }
  return sent;
}

TEST(LockFilePlaceholders, GiveSecondsRoundedUpTheOwnerAndTheTimeOfEachCommand) {
  const auto both = [](const std::string& command) {
    return fmt::format("[[acquire]]\nsend = '{0}'\n[[release]]\nsend = '{0}'\n", command);
  };
  EXPECT_EQ(lockCommandsOf(both("SET k {lease_s}"), "workers = 1\nlease-ms = 1001").front(),
            "SET k 2");
  EXPECT_EQ(lockCommandsOf(both("SET {owner} {token}"), "workers = 1\nworkload = 'counter-nested'"),
            (Names{"SET A A2", "SET A A3", "SET A A3", "SET A A2"}));
  const Names times = lockCommandsOf(both("SET k {now_ms}"),
                                     "workers = 2\nworkload = 'counter-skewed'\nskew-ms = 7");
  const auto timeOf = [&](std::size_t index) { return std::stoll(times.at(index).substr(6)); };
  EXPECT_EQ(timeOf(0) - timeOf(1), 7);
  EXPECT_EQ(timeOf(2) - timeOf(0), 100);
}

TEST(LockFilePlaceholders, AFileThatSavesAReplyAsOwnerKeepsThatName) {
  EXPECT_EQ(lockCommandsOf(
                "[[acquire]]\nsend = 'GET k'\nsave = 'owner'\n[[release]]\nsend = 'SET k {owner}'",
                "workers = 1"),
            (Names{"GET k", "SET k nil"}));
}

TEST(LockFilePlaceholders, MistakesAreNamed) {
  const auto complaint = [](const std::string& step) {
    return messageOf([&] { lockFromText("[[acquire]]\n" + step); });
  };
  EXPECT_THAT(complaint("send = 'GET k'\nneed = '{now_ms}'"), HasSubstr("none has sent it"));
  EXPECT_THAT(complaint("send = 'GET k'\nargs = []"), HasSubstr("go with a script"));
  EXPECT_THAT(complaint("script = 'return 1'\nkeys = '{key}'"), HasSubstr("must be a list"));
  EXPECT_THAT(complaint("script = 'return 1'\nargs = ['{ownr}']"),
              HasSubstr(":3: unknown placeholder"));
  EXPECT_THAT(lockFromText("[[acquire]]\nscript = \"return '{owner}'\"\nargs = [1, '{owner}']")
                  ->likelyMistakes,
              testing::ElementsAre(HasSubstr("write ARGV[2]")));
}

TEST(OwnCourse, AFolderIsItsCourseFileOrElseItsLessonsInOrder) {
  const ScratchFolder folder;
  const std::string tenth = folder.write("第10课.toml", "title = 'Ten'");
  const std::string second = folder.write("第2课.toml", "title = 'Two'");
  folder.write("lock.toml", onlyPings);
  folder.write("notes.txt", "not TOML");
  EXPECT_EQ(findCourse(folder.path().string()).stops, (Names{second, tenth}));

  const CoursePlan plan{{}, "A \"title\"", {}, {tenth, "no-lock", "matrix", second}};
  folder.write("week.toml", courseText(plan, folder.file("week.toml")));
  const std::filesystem::path moved = folder.path() / "moved";
  std::filesystem::create_directory(moved);
  for (const char* name : {"第10课.toml", "第2课.toml", "week.toml"})
    std::filesystem::rename(folder.file(name), moved / name);
  const Course read = findCourse(moved.string());
  EXPECT_EQ(read.title, plan.title);
  EXPECT_EQ(read.stops, (Names{moved / "第10课.toml", "no-lock", "matrix", moved / "第2课.toml"}));
  EXPECT_EQ(read.lessons.at(2).title, "Two");

  const std::string wrong = folder.write("wrong.toml", "lessons = [\n'no-lok']");
  EXPECT_THAT(messageOf([&] { findCourse(wrong); }), HasSubstr("wrong.toml:2: unknown scenario"));
  const std::string loop = folder.write("loop.toml", "lessons = ['loop.toml']");
  EXPECT_THAT(messageOf([&] { findCourse(loop); }), HasSubstr("not a single lesson"));
}

}  // namespace
}  // namespace locklab::test
