#include <regex>

#include "drawing/timeline.hpp"
#include "export/csv.hpp"
#include "export/handout.hpp"
#include "export/mermaid.hpp"
#include "export/svg.hpp"
#include "formats/course.hpp"
#include "formats/trace_file.hpp"
#include "fuzz/targets.hpp"
#include "live/runner.hpp"
#include "step/player.hpp"
#include "support/drawings.hpp"
#include "support/lab_helpers.hpp"

namespace locklab::test {

namespace {

using testing::AllOf;

class Export : public testing::Test {
 protected:
  std::shared_ptr<const locklab::Run> play(const Scenario& scenario) {
    return std::make_shared<locklab::Run>(playScenario(lab, scenario));
  }

  /// Its title, its lock's name, a key and a value all try to be markup or a formula.
  static Scenario hostile() {
    Scenario scenario = scenarioFromText("title = '<script>alert(1)</script> 锁'\nworkers = 1");
    scenario.settings.lock = lockFromText(R"(name = "<img src=x>"
[[acquire]]
send = "SET {key} '<b>; end #1 %% \"q\"'"
[[acquire]]
send = "SET '=cmd|x' '@SUM(A1), 锁'"
[[release]]
send = "DEL {key} '=cmd|x'")");
    return scenario;
  }

  Lab lab{serverUnderTest()};
};

TEST_F(Export, AHandoutHasTheTimelineTheNarrationTheCodeAndTheVerdict) {
  const Scenario lesson = findScenario("ttl-mis-delete");
  const std::string html = runHandout(play(lesson), lesson);
  EXPECT_THAT(
      html, AllOf(HasSubstr("<svg"), HasSubstr("A deletes B&#39;s lock."),
                  HasSubstr("It does not check again."), HasSubstr("  redis(&#34;DEL&#34;, key);"),
                  HasSubstr("✗ no-mis-delete"), HasSubstr("✓ no-stuck-lock"), HasSubstr("2≠3")));
  EXPECT_FALSE(std::regex_search(html, std::regex("src=|href=|url\\(|@import|https?:")));
}

drawing::Drawing laidOut(const TimelineData& data, double width, int laneHeight) {
  const int workers = data.run->settings.workers;
  const auto [first, last] = drawing::wholeStretch(data.isStepped(), data.end);
  const double left = drawing::LaneGeometry::leftFor({});
  return drawing::timeline(data, {first, last, left, width - left},
                           {{}, drawing::LaneGeometry::heightFor({}, workers, laneHeight), workers},
                           {});
}

TEST_F(Export, AHandoutDrawsTheShapesOfTheLayout) {
  const auto run = play(findScenario("ttl-mis-delete"));
  const drawing::Drawing shapes = laidOut(TimelineData(run), 960, 40);
  EXPECT_THAT(wordsOf(shapes), testing::IsSupersetOf({"expired", "stalled", "DEL", "two inside"}));
  EXPECT_THAT(runHandout(run), HasSubstr(svgElement(shapes, "Timeline")));
}

TEST_F(Export, NoLabelOfATimelineTouchesAnotherOrIsCutOff) {
  for (const char* name :
       {"warm-up", "missing-ids-new", "ttl-mis-delete", "holder-dies", "fencing-refuses",
        "redlock-restart", "split-brain", "users-lock-each"}) {
    const TimelineData data(play(findScenario(name)));
    for (int width = 300; width <= 1500; width += 100) {
      for (const int laneHeight : {16, 22, 27, 34, 46}) {
        EXPECT_THAT(spoiltLabelsOf(laidOut(data, width, laneHeight)), testing::IsEmpty())
            << name << " at " << width << " by " << laneHeight;
      }
    }
  }
}

TEST_F(Export, ALongRunHasAFrameForEachTenthAndShapesByThePixel) {
  const auto run = play(scenarioFromText("rounds = 300"));
  EXPECT_LT(laidOut(TimelineData(run), 960, 40).shapes.size(), 3000U);
  const std::string html = runHandout(run);
  const std::string steps = grouped(std::ssize(run->moves));
  EXPECT_THAT(html, HasSubstr("step " + steps + " of " + steps));
  EXPECT_LT(html.size(), 1'000'000U);
}

TEST_F(Export, AComparisonAndTheMatrixHaveTheirsToo) {
  const Scenario lesson = findScenario("ttl-mis-delete");
  const std::vector<Variant> pair{{builtInLock("ttl"), lesson.settings.workload},
                                  {builtInLock("lua-release"), lesson.settings.workload}};
  EXPECT_THAT(comparisonHandout(std::make_shared<Comparison>(
                  Runner(serverUnderTest(), std::nullopt).runEach(lesson, pair))),
              AllOf(HasSubstr("They first differ at step 10 (step 9 of lua-release)."),
                    HasSubstr("ttl → lua-release"), HasSubstr("class=\"added\"")));
  CheckLabs labs(serverUnderTest());
  const std::array rows{matrixRow(labs, defaultSettings(), builtInLock("identity"))};
  EXPECT_THAT(matrixHandout(defaultSettings(), rows),
              AllOf(HasSubstr("✗ stuck lock"), HasSubstr("identity: one crash"), HasSubstr("<svg"),
                    HasSubstr("1 of 3"), Not(HasSubstr("When Redis fails"))));
}

TEST_F(Export, ADiagramHasEachCommandWithItsReply) {
  EXPECT_THAT(
      mermaidText(*play(findScenario("reply-lost"))),
      AllOf(testing::StartsWith("sequenceDiagram\n  participant wA as A\n"),
            HasSubstr("  wA->>s0: SET lock A NX PX 1000\n  s0--xwA: OK, but the reply is lost\n"),
            HasSubstr("  Note over wA: gives up\n")));
  const std::string cut = mermaidText(*play(scenarioFromText("rounds = 300")));
  EXPECT_LT(cut.size(), 50'000U);
  EXPECT_THAT(cut, HasSubstr("more events left out"));
}

TEST_F(Export, ATableHasARowForEachEventOfTheTrace) {
  const auto run = play(findScenario("ttl-mis-delete"));
  const std::string csv = csvText(*run);
  EXPECT_EQ(std::ranges::count(csv, '\n') - 1, std::ssize(parseTrace(traceText(*run), "t").events));
  EXPECT_THAT(csv, HasSubstr("\r\n251.000,10,\"A\",\"release\",\"hold-taken\",\"server "
                             "1\",,,\"lock\",,,\"no-mis-delete\"\r\n"));
}

TEST_F(Export, TitlesKeysAndValuesStayText) {
  const auto run = play(hostile());
  EXPECT_THAT(
      runHandout(run, hostile()),
      AllOf(HasSubstr("&#60;script&#62;alert(1)&#60;/script&#62; 锁"),
            Not(HasSubstr("<script>alert")), Not(HasSubstr("<img")), Not(HasSubstr("<b>;"))));
  EXPECT_THAT(mermaidText(*run),
              AllOf(HasSubstr("#60;b#62;#59; end #35;1 #37;#37;"), Not(HasSubstr("%%"))));
  EXPECT_THAT(csvText(*run), AllOf(HasSubstr(R"(,"'=cmd|x","'@SUM(A1), 锁",)"),
                                   HasSubstr(R"("<b>; end #1 %% ""q""")")));
}

TEST(FuzzTargets, ReadTheirSeedsAndSurviveEveryCutOfThem) {
  const std::string seeds = readFile(LOCKLAB_SOURCE_DIR "/tests/fuzz/seeds.tsv", mebibyte);
  for (const FuzzTarget& target : fuzzTargets()) {
    int read = 0;
    for (const std::string_view line : split(trimmed(seeds), '\n')) {
      const auto fields = split(line, '\t');
      if (fields.at(0) != target.name) continue;
      EXPECT_TRUE(isRead(target, fields.at(1))) << line;
      for (std::size_t length = 0; length < fields[1].size(); ++length)
        EXPECT_NO_THROW(isRead(target, fields[1].substr(0, length)));
      ++read;
    }
    EXPECT_GT(read, 0) << target.name;
  }
}

}  // namespace

}  // namespace locklab::test
