#include "check/sample.hpp"

#include "base/language.hpp"
#include "check/playback.hpp"
#include "program/program_lock.hpp"
#include "step/adversary.hpp"
#include "step/objections.hpp"

namespace locklab {
namespace {

class Shrinker {
 public:
  Shrinker(Lab& lab, const Settings& settings, std::size_t invariant,
           std::function<void()> checkLimits)
      : lab_(&lab),
        settings_(&settings),
        invariant_(invariant),
        checkLimits_(std::move(checkLimits)) {}

  /// `best` is a failing schedule at every moment, so it is of use even if `heed` throws.
  void shrink(std::vector<Move>& best) {
    attempt(best, best);
    for (std::size_t before = best.size() + 1; best.size() < before;) {
      before = best.size();
      for (const WorkerId worker : firstWorkers(settings_->workers)) {
        std::vector<Move> fewer = best;
        if (std::erase_if(fewer, [&](const Move& move) { return move.worker == worker; }) > 0)
          attempt(fewer, best);
      }
      for (std::size_t length = (best.size() + 1) / 2; length > 0; length /= 2)
        dropStretches(length, best);
    }
    attempt(renamedInOrder(best), best);
  }

 private:
  void dropStretches(std::size_t length, std::vector<Move>& best) {
    for (std::size_t start = 0; start + length <= best.size();) {
      std::vector<Move> fewer = best;
      const auto first = fewer.begin() + static_cast<std::ptrdiff_t>(start);
      fewer.erase(first, first + static_cast<std::ptrdiff_t>(length));
      if (!attempt(fewer, best)) start += length;
    }
  }

  /// Skips the moves that are no longer allowed, and stops at the violation.
  bool attempt(const std::vector<Move>& moves, std::vector<Move>& best) {
    Session session(*lab_, *settings_);
    const Scene& scene = session.run().scene;
    for (const Move& move : moves) {
      checkLimits_();
      if (isAllowed(move, scene)) session.play(move);
      if (scene.breaches.at(invariant_) == 0) continue;
      best = session.run().schedule();
      return true;
    }
    return false;
  }

  Lab* lab_;
  const Settings* settings_;
  std::size_t invariant_;
  std::function<void()> checkLimits_;
};

using Failures = std::array<std::vector<Move>, mostInvariants>;

void findFailures(Lab& lab, Sampling sampling, const std::function<void()>& checkLimits,
                  CheckResult& result, Failures& failures) {
  Dice seeds(sampling.seed);
  for (; result.samples < sampling.schedules; ++result.samples) {
    Session session(lab, result.settings);
    Adversary adversary(seeds.below(SIZE_MAX), result.budget, sampling.mostWorkers);
    while (const auto move = adversary.next(session.run())) {
      checkLimits();
      session.play(*move);
    }
    result.anyoneServed = result.anyoneServed || session.run().scene.totals.anyoneServed();
    const Run run = std::move(session).takeRun();
    for (std::size_t invariant = 0; invariant < mostInvariants; ++invariant) {
      if (run.scene.breaches.at(invariant) == 0 || !failures.at(invariant).empty() ||
          result.statuses.at(invariant) == Status::violated)
        continue;
      failures.at(invariant) = run.schedule();
      Shrinker(lab, result.settings, invariant, checkLimits).shrink(failures.at(invariant));
    }
  }
}

}  // namespace

void sampleInto(CheckLabs& labs, Sampling sampling, LimitGuard& guard, CheckResult& result) {
  Failures failures;
  std::exception_ptr trouble;
  try {
    findFailures(
        labs.asked.get(), sampling, [&] { guard.report(result.samples, 0); }, result, failures);
  } catch (const LabError&) {
    labs.asked.discard();
    trouble = std::current_exception();
  }
  for (const Invariant& rule : invariants()) {
    if (!failures.at(indexOf(rule.id)).empty())
      confirm(labs, rule.id, failures.at(indexOf(rule.id)), result);
  }
  if (trouble) std::rethrow_exception(trouble);
}

namespace {

CheckResult sampleOnce(CheckLabs& labs, const Settings& settings, FaultBudget budget,
                       Sampling sampling, const CheckControl& control) {
  CheckResult result = unchecked(settings, budget);
  LimitGuard guard(control);
  labs.asked.get();
  try {
    sampleInto(labs, sampling, guard, result);
    if (!result.anyoneServed)
      result.notes.emplace_back(translated("No worker ever acquired the lock."));
  } catch (const LabError& error) {
    result.notes.push_back(translated("The sampling is incomplete: {}.", error.what()));
  }
  result.notes.emplace_back(
      translated("Random schedules can break an invariant but cannot show that it holds."));
  result.elapsed = guard.elapsed();
  return result;
}

}  // namespace

CheckResult sample(CheckLabs& labs, const Settings& settings, FaultBudget budget, Sampling sampling,
                   const CheckControl& control) {
  return untilProgramIsKnown(settings,
                             [&] { return sampleOnce(labs, settings, budget, sampling, control); });
}

}  // namespace locklab
