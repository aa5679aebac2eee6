#include <fmt/format.h>

#include "core/generators.hpp"
#include "formats/scenario_file.hpp"
#include "live/live_run.hpp"
#include "step/adversary.hpp"
#include "step/session.hpp"
#include "support/lab_helpers.hpp"

namespace locklab::test {

namespace {

/// For each cure, what it promises over random settings, and mostly over random schedules too.
class Cure : public testing::Test {
 protected:
  template <class... Values>
  static Settings settingsOf(const char* workload, const char* toml, const Values&... values) {
    std::string text = fmt::format(fmt::runtime(toml), values...);
    std::ranges::replace(text, ' ', '\n');
    RC_LOG() << text;
    return scenarioFromText(fmt::format("workload='{}'\n{}", workload, text)).settings;
  }

  locklab::Run underAdversary(const Settings& settings, FaultBudget budget) {
    Session session(lab, settings);
    Adversary adversary(pickNumber(0, 1'000'000), budget);
    while (const auto move = adversary.next(session.run())) session.play(*move);
    return std::move(session).takeRun();
  }

  /// A run in which nobody is served breaks nothing, so one of a few must serve someone.
  void assertHolds(const Settings& settings, FaultBudget budget) {
    for (int runs = 0; runs < 20; ++runs) {
      const locklab::Run run = underAdversary(settings, budget);
      RC_ASSERT(sentencesOf(run) == Names{});
      if (run.verdict() == Verdict::holds) return;
    }
    RC_FAIL("nobody was ever served");
  }

  locklab::Run inTurns(const Settings& settings) {
    return playScenario(lab, {.settings = settings});
  }

  static std::int64_t total(const locklab::Run& run, const char* name) {
    return namedTotals(run).at(name);
  }

  Lab lab{serverUnderTest()};
};

constexpr int cases = 40;

TEST_F(Cure, ALockKeepsOneRowAUserWhileNobodyOutlastsTheLease) {
  EXPECT_EQ("", counterexampleTo(cases, [&] {
              const Settings settings =
                  settingsOf(pickOne<const char*>({"users-per-id", "users-global"}),
                             "workers={} users={} rounds={} work-ms={}", pickNumber(2, 5),
                             pickNumber(1, 3), pickNumber(1, 2), pickNumber(0, 250));
              assertHolds(settings, {0, 2, 2});
            }));
}

TEST_F(Cure, ALockForEachUserLetsDifferentUsersGoAtOnce) {
  EXPECT_EQ("", counterexampleTo(10, [&] {
              const int users = pickNumber(2, 6);
              const char* toml = "workers={0} users={0} wait-ms=5000";
              RC_ASSERT(total(inTurns(settingsOf("users-per-id", toml, users)), "done-ms") == 100);
              RC_ASSERT(total(inTurns(settingsOf("users-global", toml, users)), "done-ms") >=
                        100 * users);
            }));
}

TEST_F(Cure, TheJobRunsOnceExactlyWhileTheSkewIsShorterThanTheHold) {
  EXPECT_EQ(
      "", counterexampleTo(cases, [&] {
        const int work = pickNumber(1, 300);
        const int hold = pickOne<int>({0, pickNumber(0, 600)});
        const int skew = pickNumber(0, 700);
        RC_PRE(skew != std::max(work, hold));
        const Settings settings = settingsOf(
            hold == 0 ? "job-release" : "job-min-hold",
            "workers=2 rounds=2 period-ms=5000 lease-ms=1000 work-ms={} hold-ms={} skew-ms={}",
            work, hold, skew);
        const bool covered = skew < std::max(work, hold);
        RC_ASSERT(total(inTurns(settings), "runs") == (covered ? 2 : 4));
        if (covered) assertHolds(settings, {0, 1});
      }));
}

TEST_F(Cure, ThePeriodInTheKeyCoversAnySkewWithinItsTtl) {
  EXPECT_EQ("", counterexampleTo(cases, [&] {
              const int skew = pickNumber(0, 3000);
              const int lease = pickNumber(100, 3000);
              const Settings settings = settingsOf(
                  "job-period-key", "workers={0} hosts={0} rounds=2 skew-ms={1} lease-ms={2}",
                  pickNumber(2, 4), skew, lease);
              RC_ASSERT((total(inTurns(settings), "extra-runs") == 0) == (skew <= lease));
              if (skew <= lease) assertHolds(settings, {0, 1, 1});
            }));
}

TEST_F(Cure, WatchAndTheScriptNeverOversellWhateverGoesWrong) {
  EXPECT_EQ("", counterexampleTo(2 * cases, [&] {
              const Settings settings = settingsOf(
                  pickOne<const char*>({"tickets-watch", "tickets-lua"}),
                  "workers={} rounds={} stock={} buyers={} opens-ms={}", pickNumber(2, 5),
                  pickNumber(1, 3), pickNumber(0, 4), pickNumber(1, 6), pickOne<int>({0, 150}));
              assertHolds(settings, {2, 1, 2});
            }));
}

TEST_F(Cure, TheScriptAndTheLockSellExactly) {
  EXPECT_EQ("", counterexampleTo(cases, [&] {
              const int stock = pickNumber(0, 5);
              const int buyers = pickNumber(1, 6);
              const Settings settings =
                  settingsOf(pickOne<const char*>({"tickets-lock", "tickets-lua"}),
                             "workers=3 rounds=2 wait-ms=5000 stock={} buyers={}", stock, buyers);
              const locklab::Run run = underAdversary(settings, {0, 0});
              RC_ASSERT(run.verdict() == Verdict::holds);
              RC_ASSERT(total(run, "sold") == std::min(stock, buyers));
            }));
}

TEST_F(Cure, ALockWithASecondLookRebuildsAHotKeyOnce) {
  EXPECT_EQ("", counterexampleTo(cases, [&] {
              const Settings settings =
                  settingsOf("cache-lock", "workers={} cached=0 ttl-ms=60000 work-ms={}",
                             pickNumber(2, 8), pickNumber(2, 250));
              RC_ASSERT(total(inTurns(settings), "queries") == 1);
              RC_ASSERT(total(underAdversary(settings, {0, 1}), "peak-load") == 1);
            }));
}

TEST_F(Cure, RefreshingAheadLeavesNoMissOnAKeyThatIsReadOftenEnough) {
  EXPECT_EQ("", counterexampleTo(20, [&] {
              const int pause = pickNumber(10, 100);
              const int work = pickNumber(2, 100);
              const locklab::Run run = inTurns(settingsOf(
                  "cache-ahead", "workers={} rounds=15 pause-ms={} work-ms={} ttl-ms={}",
                  pickNumber(1, 4), pause, work, 2 * (pause + work) + pickNumber(2, 20)));
              RC_ASSERT(total(run, "misses") == 0);
              RC_ASSERT(total(run, "peak-load") <= 1);
            }));
}

TEST_F(Cure, JitterAtLeastHalvesThePeakOfKeysCachedTogether) {
  EXPECT_EQ(
      "", counterexampleTo(6, [&] {
        const int keys = pickNumber(4, 12);
        const char* toml =
            "workers={0} keys={0} cached={0} rounds=21 ttl-ms=1000 pause-ms=100 work-ms={1} "
            "capacity=20";
        const int work = pickNumber(2, 90);
        RC_ASSERT(total(inTurns(settingsOf("cache-plain", toml, keys, work)), "peak-load") == keys);
        RC_ASSERT(total(inTurns(settingsOf("cache-jitter", toml, keys, work)), "peak-load") <=
                  keys / 2);
      }));
}

TEST_F(Cure, WarmingUpLoadsOneRowAtATime) {
  EXPECT_EQ("", counterexampleTo(20, [&] {
              const Settings settings =
                  settingsOf("cache-warm",
                             "workers={} keys={} cached=0 ttl-ms=60000 lease-ms=2000 wait-ms=2000",
                             pickNumber(2, 6), pickNumber(1, 6));
              const locklab::Run together = inTurns(settings);
              RC_ASSERT(total(together, "peak-load") == 1);
              RC_ASSERT(total(together, "hits") == settings.workers);
            }));
}

TEST_F(Cure, ACachedMissCostsOneQueryAnId) {
  EXPECT_EQ("", counterexampleTo(20, [&] {
              const int ids = pickNumber(1, 5);
              const Settings settings =
                  settingsOf("cache-misses", "workers={0} missing={0} rounds={1} ttl-ms=60000", ids,
                             pickNumber(2, 5));
              RC_ASSERT(total(inTurns(settings), "queries") == ids);
            }));
}

TEST_F(Cure, TheFilterNeverStopsAnIdThatExists) {
  EXPECT_EQ("", counterexampleTo(20, [&] {
              const Settings settings =
                  settingsOf("cache-bloom", "workers=1 keys={0} rounds={0} bits={1} hashes={2}",
                             pickNumber(1, 30), pickNumber(1, 500), pickNumber(1, 6));
              RC_ASSERT(total(inTurns(settings), "filtered") == 0);
            }));
}

TEST_F(Cure, TheFiltersFalsePositivesAreNearTheFormula) {
  EXPECT_EQ(
      "", counterexampleTo(4, [&] {
        const Settings settings = settingsOf("cache-bloom",
                                             "workers=20 rounds=200 missing=4000 keys=2000 "
                                             "cached=0 pause-ms=0 work-ms=2 bits={} hashes={}",
                                             pickNumber(8000, 24'000), pickNumber(1, 5));
        const locklab::Run run = runLive(settings, {serverUnderTest()});
        RC_ASSERT(std::abs(total(run, "false-positive-percent") - total(run, "formula-percent")) <=
                  2);
      }));
}

TEST_F(Cure, SheddingNeverOverloadsTheDatabase) {
  EXPECT_EQ("", counterexampleTo(cases, [&] {
              const Settings settings =
                  settingsOf("cache-shed", "workers={} keys={} capacity={} cached=0 rounds=2",
                             pickNumber(2, 8), pickNumber(1, 8), pickNumber(1, 3));
              assertHolds(settings, {2, 2, 2});
            }));
}

TEST_F(Cure, UpdatingFirstLeavesNoStaleEntryWhereOneWasCached) {
  EXPECT_EQ("", counterexampleTo(cases, [&] {
              assertHolds(settingsOf("stale-update-first", "workers={}", pickNumber(2, 5)), {2, 0});
            }));
}

TEST_F(Cure, TheQueueMakesUpForAFailedDelete) {
  EXPECT_EQ("", counterexampleTo(cases, [&] {
              assertHolds(settingsOf("stale-queue", "workers={}", pickNumber(3, 5)), {1, 1, 2});
            }));
}

}  // namespace

}  // namespace locklab::test
