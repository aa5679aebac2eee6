#pragma once

#include "judge/run.hpp"
#include "model/random_faults.hpp"

namespace locklab {

/// Chooses the moves of a run.
class Scheduler {
 public:
  Scheduler() = default;
  Scheduler(const Scheduler&) = delete;
  Scheduler& operator=(const Scheduler&) = delete;
  virtual ~Scheduler() = default;

  /// An allowed move, or none once it has no more to say.
  virtual std::optional<Move> next(const Run& run) = 0;
};

/// What is left when no worker can step: resume one, or else advance the clock, or else deliver a
/// request that is held up, or else end.
Move idleMove(const Scene& scene);

/// Everyone arrives at once and the workers take turns, to the end of the run.
class TakingTurns : public Scheduler {
 public:
  std::optional<Move> next(const Run& run) override;
};

/// Any step, arrival or advance, by the dice, to the end of the run.
class ByChance : public Scheduler {
 public:
  explicit ByChance(std::uint64_t seed) : dice_(seed) {}
  std::optional<Move> next(const Run& run) override;

 private:
  Dice dice_;
};

}  // namespace locklab
