#include "redis/abridged_keys.hpp"
#include "support/lab_helpers.hpp"
#include "workloads/tickets.hpp"

namespace locklab::test {
namespace {

Settings saleTo(int buyers) {
  Settings settings = settingsFor("none", 1);
  settings.workload = workloadNamed("tickets-lua");
  settings.rounds = buyers;
  settings.parameters[&tickets::ticketCount] = buyers;
  settings.parameters[&tickets::buyerCount] = buyers;
  return settings;
}

TEST(StepGrowth, ALargeSetInTheStoreIsRecordedByItsSizeAndASmallOneInFull) {
  Lab lab(serverUnderTest());
  const auto buyersAfter = [&](int sales) {
    const locklab::Run run = playScenario(lab, {.settings = saleTo(sales)});
    EXPECT_EQ(run.verdict(), Verdict::holds);
    const auto isSet = [](const KeyView& key) { return key.state->type == "set"; };
    return std::ranges::find_if(run.scene.keys, isSet)->state->items;
  };
  EXPECT_EQ(std::ssize(buyersAfter(mostMembersShown)), mostMembersShown);
  EXPECT_EQ(buyersAfter(300), Names{"300 members"});
}

TEST(StepGrowth, ALockFileIsJudgedByEachIdsOwnKeysAmongMany) {
  Lab lab(serverUnderTest());
  Settings settings = settingsFor(exampleLock("hash-owner"), 2);
  settings.workload = workloadNamed("job-period-key");
  settings.rounds = 30;
  settings.lease = std::chrono::hours(24);
  const locklab::Run run = playScenario(lab, {.settings = settings});
  EXPECT_EQ(run.verdict(), Verdict::holds);
  EXPECT_EQ(run.scene.totals.won, 30);
  EXPECT_EQ(countOf(run, EventKind::keyExpired), 30);
}

}  // namespace
}  // namespace locklab::test
