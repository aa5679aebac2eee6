#include <fmt/format.h>

#include <set>

#include "check/check.hpp"
#include "core/generators.hpp"
#include "formats/course.hpp"
#include "formats/replay.hpp"
#include "formats/scenario_file.hpp"
#include "formats/setting_table.hpp"
#include "live/runner.hpp"
#include "step/player.hpp"
#include "story/alignment.hpp"
#include "story/listing.hpp"

namespace locklab::test {

namespace {

Names workloadNames() {
  Names names;
  for (const auto& workload : builtInWorkloads()) names.push_back(workload->name());
  return names;
}

class EachWorkload : public testing::TestWithParam<std::string> {
 protected:
  static Scenario scenario(const std::string& more = "") {
    return scenarioFromText(fmt::format("workload = '{}'\n{}", GetParam(), more));
  }
};

TEST_P(EachWorkload, ShowsTheSourceOfEveryCommandAndReplaysItsTrace) {
  Lab lab(serverUnderTest());
  const locklab::Run run = playScenario(lab, scenario("rounds = 3"));
  EXPECT_EQ(run.notes(), Names{});
  for (const Event& event : run.events) {
    if (!event.isAction()) continue;
    const Listing listing = Listing::ofWorker(run.settings, event.worker);
    EXPECT_GT(listing.statementAt(event.site).end, 0) << event.exchange()->command.brief();
    for (const Listing::Line& line : listing.lines()) ASSERT_LE(line.text.size(), 42U) << line.text;
  }
  const Replay again = replay(lab, parseTrace(traceText(run), "trace.json"));
  EXPECT_EQ(traceText(again.run), traceText(run));
  EXPECT_TRUE(sameSettings(scenarioFromText(scenarioText({.settings = run.settings})).settings,
                           run.settings));
}

TEST_P(EachWorkload, GetsTheSameVerdictsWithoutTheCheckersReductions) {
  CheckLabs labs(serverUnderTest());
  const Settings settings = scenario("workers = 2\nwait-ms = 100").settings;
  for (const FaultBudget budget : {FaultBudget{0, 0, 1}, FaultBudget{1, 1, 0}}) {
    const CheckResult reduced = check(labs, settings, budget);
    EXPECT_EQ(reduced.notes, Names{});
    EXPECT_EQ(reduced.statuses, check(labs, settings, budget, {}, zonesAlone()).statuses);
  }
}

TEST_P(EachWorkload, RunsLiveAndItsTraceKeepsItsMeasures) {
  Settings settings = scenario("workers = 6\nrounds = 2\nwork-ms = 2\nerror-rate = 5").settings;
  for (const Parameter* parameter : settings.workload->parameters()) {
    if (parameter->name == "period-ms") settings.parameters[parameter] = 200;
  }
  const locklab::Run run = runLive(settings, {serverUnderTest()});
  EXPECT_EQ(run.caveats.failure, "");
  EXPECT_EQ(run.scene.totals.finished, 6);
  const Trace trace = parseTrace(traceText(run), "trace.json");
  locklab::Run opened(trace.settings, Mode::live);
  for (const Event& event : trace.events) opened.append(event);
  EXPECT_EQ(namedTotals(opened), namedTotals(run));
}

INSTANTIATE_TEST_SUITE_P(Catalog, EachWorkload, testing::ValuesIn(workloadNames()),
                         [](const auto& each) { return testName(each.param); });

TEST(Workloads, NoTwoFactsShareAName) {
  std::map<std::string_view, const Fact*> named;
  for (const auto& workload : builtInWorkloads()) {
    for (const Fact* fact : workload->family.facts) {
      EXPECT_EQ(named.try_emplace(fact->name, fact).first->second, fact) << fact->name;
    }
  }
}

TEST(Workloads, CheckFindsTheRaceThatNoOrderOfUpdateAndDeleteCloses) {
  CheckLabs labs(serverUnderTest());
  for (const char* version : {"stale-delete-first", "stale-update-first", "stale-queue"}) {
    const Scenario cold = scenarioFromText(fmt::format("workload = '{}'\ncached = 0", version));
    EXPECT_EQ(violatedNames(check(labs, cold.settings, {0, 0}).statuses), Names{"no-stale-entry"});
  }
}

TEST(Workloads, TheThreeTicketVersionsGiveTheirThreeOutcomesInLive) {
  const auto totals = [](const char* lesson) {
    return namedTotals(Runner(serverUnderTest(), std::nullopt).run(findScenario(lesson)));
  };
  EXPECT_GT(totals("tickets-live-check").at("sold"), 600);
  const auto watched = totals("tickets-live-watch");
  EXPECT_GT(watched.at("unsold"), 0);
  EXPECT_EQ(watched.at("sold") + watched.at("unsold"), 600);
  EXPECT_EQ(totals("tickets-live-script").at("sold"), 600);
}

TEST(Workloads, LocksOfDifferentNamesAreJudgedApartInLive) {
  const Scenario scenario = scenarioFromText(
      "workload = 'users-per-id'\nusers = 8\nworkers = 16\nrounds = 5\nwork-ms = 20\n"
      "lease-ms = 60000\nretry-ms = 2\nwait-ms = 60000");
  const locklab::Run run = runLive(scenario.settings, {serverUnderTest()});
  EXPECT_EQ(run.verdict(), Verdict::holds);
  EXPECT_GT(run.scene.totals.mostInside, 1);
  EXPECT_EQ(namedTotals(run).at("rows"), 8);
  EXPECT_EQ(countOf(run, EventKind::keyRemoved), 80);
}

TEST(Workloads, AStuckLockOfAnyIdIsFound) {
  Lab lab(serverUnderTest());
  const Scenario scenario = scenarioFromText(
      "workload = 'users-per-id'\nlock = 'setnx'\nusers = 3\nfaults = ['crash C when it is "
      "inside']");
  EXPECT_EQ(violatedNames(playScenario(lab, scenario).statuses()), Names{"no-stuck-lock"});
}

TEST(Workloads, ViolationsTellTheirStory) {
  Lab lab(serverUnderTest());
  const auto last = [&](const char* lesson) {
    return sentencesOf(playScenario(lab, findScenario(lesson))).back();
  };
  EXPECT_EQ(last("users-no-lock"),
            "B found no row for user 1 at step 2 and inserted one at step 5, but A had inserted "
            "one at step 4.");
  EXPECT_EQ(
      last("job-runs-twice"),
      "A ran the job of period 1 at step 5 and was done at step 6, and B ran it again at step 10.");
  EXPECT_EQ(last("tickets-oversold"),
            "C read a stock of 2 at step 3, but B took the last ticket at step 9, so C's DECR at "
            "step 10 left -1.");
  EXPECT_THAT(last("race-that-remains"),
              HasSubstr("cached it at step 8, after the delete at step 7"));
  EXPECT_THAT(last("delete-fails"), HasSubstr("but no delete followed"));
}

TEST(Workloads, VersionsPartAtTheirOutcomes) {
  const Scenario lesson = findScenario("tickets-oversold");
  const std::vector<Variant> versions{{lesson.settings.lock, workloadNamed("tickets-check")},
                                      {lesson.settings.lock, workloadNamed("tickets-lua")}};
  const auto runs = Runner(serverUnderTest(), std::nullopt).runEach(lesson, versions);
  EXPECT_EQ(Alignment(runs).parting().value_or(Alignment::Parting{}).sentence,
            "With tickets-check, oversold: C takes the stock to -1. With tickets-lua, C tells "
            "buyer 3 that it is sold out.");
}

TEST(Workloads, AComparisonPassesOverDifferencesThatBreakNothing) {
  // B gives up under one lock and waits under the other, long before C meets A's expired lock.
  const Scenario scenario = scenarioFromText(
      "wait-ms = 100\nlease-ms = 150\nwork-ms = 400\nschedule = ['run A through its read', 'run B "
      "to its end', "
      "'wait 160 ms', 'run C through its first acquire command']");
  const std::vector<Variant> locks{{builtInLock("setnx"), scenario.settings.workload},
                                   {builtInLock("ttl"), scenario.settings.workload}};
  const auto runs = Runner(serverUnderTest(), std::nullopt).runEach(scenario, locks);
  EXPECT_THAT(Alignment(runs).account(), HasSubstr("With ttl, two inside: C enters"));
}

TEST(Workloads, ASettingOrAnInvariantOfAnotherWorkloadIsRefused) {
  const auto complaint = [](const char* toml) {
    return messageOf([&] { scenarioFromText(toml); });
  };
  EXPECT_EQ(complaint("workers = 2\nstock = 5"),
            "test.toml:2: stock is no setting of the workload counter");
  EXPECT_THAT(complaint("workload = 'ticket-lua'"), HasSubstr("did you mean 'tickets-lua'"));
  EXPECT_THAT(complaint("workload = 'tickets-lua'\n[expect]\nviolated = ['no-lost-update']"),
              HasSubstr("unknown invariant"));
}

}  // namespace

}  // namespace locklab::test
