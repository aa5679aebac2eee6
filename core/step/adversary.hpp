#pragma once

#include "step/scenario.hpp"
#include "step/scheduler.hpp"

namespace locklab {

/// Random moves, waits and faults within a budget, to the end of the run.
class Adversary : public Scheduler {
 public:
  /// Only the first `mostWorkers` arrive.
  Adversary(std::uint64_t seed, FaultBudget budget, int mostWorkers = INT32_MAX);
  std::optional<Move> next(const Run& run) override;

 private:
  std::optional<Move> faultFor(WorkerId worker, const Scene& scene);
  std::optional<Move> faultOfServers(const Run& run);
  std::optional<Move> faultInSleep(const Scene& scene);
  std::optional<Move> lateDelivery(const Scene& scene);
  Move pause(const Run& run);
  Move moveOf(WorkerId ready, const Scene& scene);
  Millis anyTime(const Run& run);

  Dice dice_;
  FaultBudget left_;
  int mostWorkers_;
  // Drawn for each run: some races need a crowd, and others a long quiet.
  double arrivalChance_;
  double faultChance_;
  double resumeChance_;
  double pauseChance_;
  int pausesLeft_ = 6;  ///< Advances of the clock that end between timers.
};

}  // namespace locklab
