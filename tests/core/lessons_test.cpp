#include <algorithm>
#include "base/embedded.hpp"
#include "check/check.hpp"
#include "formats/course.hpp"
#include "formats/cure_pair.hpp"
#include "formats/scenario_file.hpp"
#include "formats/setting_table.hpp"
#include "live/runner.hpp"
#include "story/alignment.hpp"
#include "story/narration.hpp"
#include "support/lab_helpers.hpp"

namespace locklab::test {
namespace {

Names lessonNames(std::optional<Mode> mode = std::nullopt) {
  Names names;
  for (const Chapter& chapter : course()) {
    for (const Scenario& lesson : chapter.lessons) {
      if (!lesson.challenge && lesson.mode == mode.value_or(lesson.mode))
        names.push_back(lesson.name);
    }
  }
  return names;
}

Names linesOf(const Scenario& scenario) {
  Names lines;
  for (const Directive& directive : scenario.schedule) lines.push_back(directive.text);
  return lines;
}

InvariantSet expectedOf(const Scenario& lesson) {
  return lesson.expectation.value_or(Expectation{}).violated;
}

class Lesson : public testing::TestWithParam<std::string> {};

TEST_P(Lesson, GivesItsVerdictAndTotals) {
  const Scenario lesson = findScenario(GetParam());
  const Expectation expected = lesson.expectation.value_or(Expectation{});
  ASSERT_FALSE(expected.totals.empty());
  const locklab::Run run = Runner(serverUnderTest(), std::nullopt).run(lesson);
  EXPECT_EQ(run.caveats.failure, "");
  EXPECT_EQ(namesOf(violatedIn(run.statuses()) & ~expected.unsettled), namesOf(expected.violated));
  if (expected.unsettled.none()) {
    EXPECT_EQ(run.notes(), Names{});
    EXPECT_EQ(run.verdict(), expected.violated.any() ? Verdict::violated : Verdict::holds);
  }
  for (const auto& [name, total] : expected.totals)
    EXPECT_EQ(namedTotals(run).at(name), total) << name;
  for (int beat = 0; beat < std::ssize(lesson.schedule); ++beat) {
    if (lesson.schedule[beat].say.empty()) continue;
    EXPECT_GT(std::ranges::count(run.moves, beat, &PlayedMove::beat), 0)
        << "line " << beat << " is never shown";
  }
}

/// The invariants that the conclusion lists after these words, up to the end of the sentence.
InvariantSet namedAfter(const Scenario& lesson, std::string_view words) {
  const std::size_t start = lesson.conclusion.find(words);
  if (start == std::string::npos) return {};
  const std::string list =
      lesson.conclusion.substr(start, lesson.conclusion.find('.', start) - start);
  InvariantSet named;
  for (const Invariant& rule : invariants())
    named[indexOf(rule.id)] = list.find(rule.name) != std::string::npos;
  return named;
}

InvariantSet breakableOf(const Scenario& lesson) {
  return lesson.expectation.value_or(Expectation{}).breakable.value_or(expectedOf(lesson));
}

constexpr std::string_view curedWords = "Cured in this run:";

TEST_P(Lesson, NamesWhatIsBrokenAndWhatItsCureMends) {
  const Scenario lesson = findScenario(GetParam());
  EXPECT_THAT(lesson.question, testing::EndsWith("?"));
  for (const std::string& name : namesOf(expectedOf(lesson)))
    EXPECT_THAT(lesson.conclusion, HasSubstr(name));
  if (lesson.cure.empty()) return;

  const Scenario cure = findScenario(lesson.cure);
  // Another version of a workload sends other commands, so its schedule cannot be the same. Nor can
  // it be where all else is: then the cure is what an operator does.
  if (cure.settings.workload == lesson.settings.workload &&
      !sameSettings(cure.settings, lesson.settings)) {
    EXPECT_EQ(linesOf(cure), linesOf(lesson));
  }
  EXPECT_EQ(cure.settings.workers, lesson.settings.workers);
  EXPECT_TRUE((expectedOf(cure) & ~expectedOf(lesson)).none());
  EXPECT_EQ(namesOf(namedAfter(cure, curedWords)), namesOf(expectedOf(lesson) & ~expectedOf(cure)));
  EXPECT_EQ(namesOf(namedAfter(cure, "Still broken:")), namesOf(expectedOf(cure)));
}

TEST_P(Lesson, IsComparedWithItsCureOnSchedulesThatFit) {
  const Scenario lesson = findScenario(GetParam());
  const std::vector<Variant> pair = problemAndCure(lesson);
  if (lesson.cure.empty()) {
    EXPECT_TRUE(pair.empty() || pair.front().lesson->cure == lesson.name);
    return;
  }
  ASSERT_EQ(pair.size(), 2U);
  EXPECT_NE(pair.front().name(), pair.back().name());
  if (lesson.mode == Mode::live) return;
  const auto runs = Runner(serverUnderTest(), std::nullopt).runEach(lesson, pair);
  EXPECT_EQ(violatedNames(runs.front().statuses()), namesOf(expectedOf(lesson)));
  EXPECT_EQ(violatedNames(runs.back().statuses()), namesOf(expectedOf(findScenario(lesson.cure))));
  for (const locklab::Run& run : runs) EXPECT_EQ(run.notes(), Names{});
}

class SteppedLesson : public Lesson {
 protected:
  InvariantSet brokenBy(const Scenario& lesson, int stalls, int crashes) {
    FaultBudget budget = lesson.budget;
    budget.stalls = stalls;
    budget.crashes = crashes;
    const CheckResult result = check(labs, lesson.settings, budget);
    EXPECT_EQ(std::ranges::count(result.statuses, Status::unknown), 0) << joined(result.notes, " ");
    return violatedIn(result.statuses);
  }

  CheckLabs labs{serverUnderTest()};
};

TEST_P(SteppedLesson, SaysJustWhatCheckCanBreakWithinItsBudget) {
  const Scenario lesson = findScenario(GetParam());
  EXPECT_EQ(namesOf(brokenBy(lesson, lesson.budget.stalls, lesson.budget.crashes)),
            namesOf(breakableOf(lesson)));
  EXPECT_EQ(namesOf(namedAfter(lesson, "Broken:") | namedAfter(lesson, "Still broken:")),
            namesOf(expectedOf(lesson)));
  if (expectedOf(lesson).any() && namedAfter(lesson, curedWords).none()) return;

  // A lesson that ends well must own up to all that one stall and one crash can do, and to no more.
  EXPECT_GE(lesson.budget.stalls, 1);
  EXPECT_GE(lesson.budget.crashes, 1);
  InvariantSet told = expectedOf(lesson);
  const auto expectClaim = [&](const std::string& cause, InvariantSet broken, InvariantSet known) {
    EXPECT_EQ(namesOf(namedAfter(lesson, cause + " can still break")), namesOf(broken & ~known))
        << cause;
    told |= broken;
  };
  expectClaim("Other timing", brokenBy(lesson, 0, 0), told);
  const InvariantSet withNeither = told;
  expectClaim("One stall", brokenBy(lesson, 1, 0), withNeither);
  expectClaim("One crash", brokenBy(lesson, 0, 1), withNeither);
  expectClaim("A stall with a crash", breakableOf(lesson), told);
}

INSTANTIATE_TEST_SUITE_P(Course, SteppedLesson, testing::ValuesIn(lessonNames(Mode::step)),
                         [](const auto& each) { return testName(each.param); });
INSTANTIATE_TEST_SUITE_P(Course, Lesson, testing::ValuesIn(lessonNames()),
                         [](const auto& each) { return testName(each.param); });

TEST(Course, ListsEveryScenarioFile) {
  for (const auto& [name, text] : embeddedFiles()) {
    if (!name.starts_with("scenarios/") || name.ends_with("course.toml")) continue;
    EXPECT_EQ(messageOf([&] { findScenario(std::filesystem::path(name).stem().string()); }), "");
  }
}

TEST(Course, DropsItsNarrationWhenASettingChanges) {
  Scenario lesson = findScenario("ttl-mis-delete");
  Settings settings = lesson.settings;
  resettle(lesson, settings);
  EXPECT_FALSE(lesson.conclusion.empty());
  settings.lock = builtInLock("lua-release");
  resettle(lesson, settings);
  EXPECT_EQ(lesson.conclusion + lesson.question + lesson.schedule.at(6).say, "");
}

TEST(Violations, NameTheirWorkersAndSteps) {
  Lab lab(serverUnderTest());
  const auto sentences = [&](const char* lesson) {
    return sentencesOf(playScenario(lab, findScenario(lesson)));
  };
  EXPECT_EQ(sentences("ttl-mis-delete"),
            (Names{"A's DEL at step 10 removed the lock that B wrote at step 8: A's lock expired "
                   "at step 7.",
                   "C entered the critical section at step 11 while B, who entered at step 8, was "
                   "still in it: A "
                   "deleted B's lock at step 10.",
                   "C read 1 at step 13 and wrote 2 at step 16, over the 2 that B wrote at step "
                   "15."}));
  EXPECT_THAT(sentences("setnx-wrong-release").at(0),
              testing::EndsWith(": B had not acquired the lock."));
  EXPECT_THAT(sentences("get-then-set").at(0),
              testing::EndsWith(": B overwrote A's lock at step 5."));
  EXPECT_THAT(sentences("mutex-two-hosts").at(0),
              testing::EndsWith(": each holds the mutex of a different host."));
  EXPECT_THAT(sentences("holder-dies").at(0),
              testing::StartsWith("A took the lock at step 1 and crashed at step 2"));
}

TEST(Timelines, OfAComparisonPutEachMomentAtOnePlace) {
  const Scenario lesson = findScenario("restart-forgets");
  const auto runs = Runner(serverUnderTest(), std::nullopt).runEach(lesson, problemAndCure(lesson));
  const Alignment alignment(runs);
  std::vector<std::size_t> places;
  for (std::size_t index = 0; index < runs.size(); ++index) {
    const auto tick = std::ranges::find(runs[index].events, Instant(Millis{100}), &Event::at);
    ASSERT_NE(tick, runs[index].events.end());
    places.push_back(alignment.positionOf(index, tick->step));
  }
  EXPECT_EQ(places.front(), places.back());
}

TEST(Narration, SaysWhatEachMoveDid) {
  Lab lab(serverUnderTest());
  const locklab::Run run = playScenario(lab, findScenario("fencing-refuses"));
  Names told;
  for (std::size_t move = 0; move < run.moves.size(); ++move) {
    told.push_back(narrate(run, move, run.sceneAfter(run.eventsAfter(move)).judgeState));
  }
  EXPECT_THAT(told,
              testing::IsSupersetOf(
                  {"A's script returns 1: it has the lock.",
                   "The clock moves on to 251 ms: A's lock has expired.", "B deletes its own lock.",
                   "The store refuses A's write: it has seen a higher fencing token.",
                   "A's script returns 0: it deletes nothing."}));
}

}  // namespace
}  // namespace locklab::test
