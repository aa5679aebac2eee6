#include <algorithm>
#include "check/challenge.hpp"
#include "check/check.hpp"
#include "check/sample.hpp"
#include "core/generators.hpp"
#include "oracle/oracle.hpp"
#include "step/adversary.hpp"
#include "step/objections.hpp"

namespace locklab::test {
namespace {

FaultBudget pickBudget() {
  return {pickNumber(0, 1), pickNumber(0, 1), pickNumber(0, 1)};
}

std::array<std::size_t, mostInvariants> lengthsOf(const CheckResult& result) {
  std::array<std::size_t, mostInvariants> lengths{};
  for (std::size_t index = 0; index < mostInvariants; ++index) {
    if (const auto& run = result.counterexamples.at(index))
      lengths.at(index) = scoreOf(*run, run->moves.size());
  }
  return lengths;
}

/// So that a failure can be looked into.
CheckResult decided(CheckLabs& labs, const Settings& settings, FaultBudget budget,
                    Reductions reductions = {}) {
  CheckResult result = check(labs, settings, budget, {}, reductions);
  RC_LOG() << result.bounds() << '\n' << joined(result.notes, "\n");
  RC_ASSERT(std::ranges::count(result.statuses, Status::unknown) == 0);
  RC_ASSERT(result.anyoneServed);
  return result;
}

/// Unreduced, or on five servers, more than this takes minutes.
void keepSmall(Settings& settings) {
  if (settings.lock->traits.servers > 1) {
    settings.workers = 2;
    settings.rounds = 1;
    settings.wait = {};
  }
  settings.wait =
      std::min(settings.wait, settings.retry * (settings.workers * settings.rounds > 2 ? 1 : 2));
}

TEST(CheckProperty, TheSearchWithAllItsReductionsAgreesWithOneWithZonesAlone) {
  CheckLabs labs(serverUnderTest());
  std::size_t reducedStates = 0;
  std::size_t plainStates = 0;
  EXPECT_EQ("", counterexampleTo(60, [&] {
              Settings settings = pickSettings(pickLock(false), 3);
              keepSmall(settings);
              if (settings.rounds > 1 || !settings.lock->isBuiltIn()) settings.workers = 2;
              if (settings.rounds > 1) settings.wait = {};
              if (!settings.lock->isBuiltIn()) settings.rounds = 1;
              if (settings.workers > 2) settings.redos = 0;
              const FaultBudget budget = pickBudget();
              const CheckResult reduced = decided(labs, settings, budget);
              const CheckResult plain = decided(labs, settings, budget, zonesAlone());
              RC_ASSERT(violatedNames(reduced.statuses) == violatedNames(plain.statuses));
              RC_ASSERT(lengthsOf(reduced) == lengthsOf(plain));
              reducedStates += reduced.states;
              plainStates += plain.states;
            }));
  EXPECT_LT(reducedStates * 2, plainStates);
}

TEST(CheckProperty, ZonesAgreeWithStoppingAtEveryMillisecond) {
  CheckLabs labs(serverUnderTest());
  std::size_t betweenTimers = 0;
  EXPECT_EQ(
      "", counterexampleTo(60, [&] {
        Settings settings = pickSettings(pickLock(false), 3);
        settings.rounds = 1;
        settings.lease = Millis{pickNumber(3, 7)};
        settings.work = Millis{pickNumber(0, 8)};
        settings.retry = Millis{pickNumber(1, 5)};
        keepSmall(settings);
        const FaultBudget budget{pickNumber(0, 1), pickNumber(0, 1), 0, 0, 0, pickNumber(0, 2) / 2};
        const CheckResult zoned = decided(labs, settings, budget);
        const CheckResult plain = decided(
            labs, settings, budget,
            {.zones = false, .freeRetries = false, .skipsTime = false, .sharedEffects = false});
        RC_ASSERT(violatedNames(zoned.statuses) == violatedNames(plain.statuses));
        RC_ASSERT(lengthsOf(zoned) == lengthsOf(plain));
        for (const auto& run : zoned.counterexamples) {
          for (const Move& move : run ? run->schedule() : std::vector<Move>{})
            betweenTimers += move.duration > Millis{} ? 1 : 0;
        }
      }));
  EXPECT_GT(betweenTimers, 0U);
}

/// Every schedule of steps and advances, each played on the real servers with nothing remembered.
InvariantSet brokenInAnySchedule(Session& session) {
  const locklab::Run& run = session.run();
  InvariantSet broken = violatedIn(run.statuses());
  std::vector<Move> moves{{MoveKind::advance}, {MoveKind::end}};
  for (const WorkerId worker : run.scene.workerIds()) moves.push_back({MoveKind::step, worker});
  std::erase_if(moves, [&](const Move& move) { return !isAllowed(move, run.scene); });
  const std::size_t depth = run.moves.size();
  for (const Move& move : moves) {
    if (run.moves.size() > depth) session.goBack(depth);
    session.play(move);
    broken |= brokenInAnySchedule(session);
  }
  return broken;
}

TEST(CheckProperty, AgreesWithPlayingEveryScheduleInStep) {
  CheckLabs labs(serverUnderTest());
  Lab lab(serverUnderTest());
  for (const LockKindPtr& lock : builtInLocks()) {
    if (lock->traits.servers > 1) continue;  // Its schedules number millions.
    Settings settings = settingsFor(lock, 2);
    settings.lease = Millis{99};
    settings.wait = Millis{100};
    Session session(lab, settings);
    EXPECT_EQ(namesOf(brokenInAnySchedule(session)),
              violatedNames(check(labs, settings, {0, 0}).statuses))
        << lock->name;
  }
}

TEST(CheckProperty, RememberedRepliesEqualFreshOnes) {
  Lab stepped(serverUnderTest());
  Lab asked(serverUnderTest());
  // One oracle for all cases, so that most answers come from its memory of other runs.
  asked.reset(settingsFor("pubsub"));  // Its workers may subscribe, too.
  Oracle oracle(asked, defaultSettings(), Oracle::Role::owner);
  std::size_t questions = 0;
  EXPECT_EQ(
      counterexampleTo(
          300,
          [&] {
            const Settings settings = pickSettings(pickLock(), 3);
            // These two need an oracle of their own, with its replica or its script cache.
            RC_PRE(!settings.lock->traits.needsReplica && !settings.lock->traits.usesScriptCache);
            std::array<ServerState, serverCount> states;
            for (const Event& event :
                 playLines(stepped, settings, *schedules(settings.workers, {2, 1, 1})).events) {
              for (const ServerId server : layoutOf(settings).servers()) {
                ServerState& state = states.at(indexOf(server));
                if (event.kind == EventKind::clockAdvanced) {
                  oracle.run(state, {.elapsed = event.as<Millis>()});
                } else if (event.kind == EventKind::command && event.exchange()->server == server) {
                  const Answer& answer = oracle.answer(
                      {state, wholeMillis(event.at), event.worker, event.exchange()->command});
                  RC_ASSERT(fingerprint(answer.reply) == fingerprint(event.exchange()->reply));
                  state = answer.after;
                  ++questions;
                }
              }
            }
          }),
      "");
  EXPECT_LT(oracle.questionsAsked(), questions);
}

TEST(CheckProperty, WhateverSamplingBreaksIsConfirmedAndBreaksInTheFullSearchToo) {
  CheckLabs labs(serverUnderTest());
  EXPECT_EQ(counterexampleTo(25,
                             [&] {
                               Settings settings = pickSettings(pickLock(), 3);
                               keepSmall(settings);
                               const FaultBudget budget = pickBudget();
                               const CheckResult sampled = sample(labs, settings, budget, {15, 1});
                               RC_ASSERT(joined(sampled.notes, " ").find("did not happen again") ==
                                         std::string::npos);
                               RC_ASSERT((violatedIn(sampled.statuses) &
                                          ~violatedIn(decided(labs, settings, budget).statuses))
                                             .none());
                             }),
            "");
}

TEST(CheckProperty, NoStepScheduleWithinTheBudgetBreaksWhatCheckSaysHolds) {
  CheckLabs labs(serverUnderTest());
  Lab lab(serverUnderTest());
  std::int64_t served = 0;
  InvariantSet everBroken;
  EXPECT_EQ("", counterexampleTo(100, [&] {
              Settings settings = pickSettings(pickLock(), 3);
              keepSmall(settings);
              FaultBudget budget{pickNumber(0, 1), pickNumber(0, 1), pickNumber(0, 2) / 2};
              if (pickNumber(0, 2) == 0) addServerTrouble(settings, budget);
              if (budget.ofServers() > 0 || !settings.lock->isBuiltIn()) settings.rounds = 1;
              const InvariantSet breakable = violatedIn(decided(labs, settings, budget).statuses);
              const bool startsServers = settings.persistence != Persistence::none ||
                                         budget.restarts + budget.failovers > 0;
              for (int runs = startsServers ? 4 : 30; runs > 0; --runs) {
                Session session(lab, settings);
                Adversary adversary(*rc::gen::noShrink(rc::gen::resize(
                                        rc::kNominalSize, rc::gen::arbitrary<std::uint32_t>())),
                                    budget);
                while (const auto move = adversary.next(session.run())) session.play(*move);
                const InvariantSet broken = violatedIn(session.run().statuses());
                for (const Move& move :
                     (broken & ~breakable).any() ? session.run().schedule() : std::vector<Move>{})
                  RC_LOG() << textOf(move) << "; ";
                RC_ASSERT(namesOf(broken & ~breakable) == Names{});
                served += session.run().scene.totals.writes;
                everBroken |= broken;
              }
            }));
  EXPECT_GT(served, 1000);
  EXPECT_EQ(everBroken & judgedIn(defaultSettings()), judgedIn(defaultSettings()));
}

}  // namespace
}  // namespace locklab::test
