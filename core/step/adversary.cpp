#include "step/adversary.hpp"

#include "step/objections.hpp"

namespace locklab {

Adversary::Adversary(std::uint64_t seed, FaultBudget budget, int mostWorkers)
    : dice_(seed),
      left_(budget),
      mostWorkers_(mostWorkers),
      arrivalChance_(5.0 + static_cast<double>(dice_.below(60))),
      faultChance_(2.0 + static_cast<double>(dice_.below(35))),
      resumeChance_(2.0 + static_cast<double>(dice_.below(30))),
      pauseChance_(static_cast<double>(dice_.below(60))) {}

/// From a millisecond to many leases, and often just short of a whole second.
Millis Adversary::anyTime(const Run& run) {
  constexpr Millis second{1000};
  const Millis lease = run.settings.lease;
  const std::array limits{Millis{3}, lease, lease, 2 * lease + second, 100 * (lease + second)};
  if (dice_.chance(15))
    return std::max(Millis{1},
                    second - wholeMillis(run.scene.now) % second - Millis{dice_.below(3)});
  return Millis{1 + dice_.below(limits.at(dice_.below(limits.size())).count())};
}

std::optional<Move> Adversary::next(const Run& run) {
  const Scene& scene = run.scene;
  if (scene.over) return std::nullopt;
  std::vector<WorkerId> ready;
  std::vector<WorkerId> absent;
  for (const WorkerId worker : scene.workerIds()) {
    if (scene[worker].status.stalled && dice_.chance(resumeChance_))
      return Move{MoveKind::resume, worker};
    if (scene.isReady(worker)) ready.push_back(worker);
    if (scene[worker].activity() == Activity::absent && indexOf(worker) < mostWorkers_)
      absent.push_back(worker);
  }
  if (const auto delivery = lateDelivery(scene)) return delivery;
  if (const auto fault = faultOfServers(run)) return fault;
  if (const auto fault = faultInSleep(scene)) return fault;
  if (ready.empty() && pausesLeft_ > 0 && dice_.chance(pauseChance_)) return pause(run);
  const bool idle = ready.empty() && (!scene.nextStop() || scene.onlyBackgroundRemains());
  if (!absent.empty() && (idle || dice_.chance(arrivalChance_))) {
    return Move{dice_.chance(20) ? MoveKind::arrive : MoveKind::step,
                absent[dice_.below(absent.size())]};
  }
  if (ready.empty()) return idle ? idleMove(scene) : Move{MoveKind::advance};
  return moveOf(ready[dice_.below(ready.size())], scene);
}

std::optional<Move> Adversary::lateDelivery(const Scene& scene) {
  const auto& late = scene.inTransit.heldUp;
  if (late.empty() || !dice_.chance(resumeChance_)) return std::nullopt;
  return Move{MoveKind::deliver, late[dice_.below(late.size())].worker};
}

std::optional<Move> Adversary::faultInSleep(const Scene& scene) {
  const WorkerId any = workerAt(dice_.below(scene.workers.size()));
  const WorkerStatus& status = scene[any].status;
  if (!status.tasks[indexOf(status.frontTask())].waits() || status.stalled || !dice_.chance(10))
    return std::nullopt;
  return faultFor(any, scene);
}

/// An advance of the clock that stops short of the next timer.
Move Adversary::pause(const Run& run) {
  --pausesLeft_;
  const Scene& scene = run.scene;
  Millis time = anyTime(run);
  if (const auto timer = scene.nextTimer(); timer && *timer <= scene.now + time) {
    const Millis justBefore = wholeMillis(*timer - scene.now) - Millis{1};
    time = dice_.chance(30) ? justBefore : time % (justBefore + Millis{1});
  }
  return {.kind = MoveKind::advance, .duration = time};
}

Move Adversary::moveOf(WorkerId ready, const Scene& scene) {
  Move step{MoveKind::step, ready};
  if (const auto fault = faultFor(step.worker, scene)) return *fault;
  if (scene[step.worker].status.frontTask() == TaskId::main || dice_.chance(50)) return step;
  step.task = TaskId::main;
  return isAllowed(step, scene) ? step : Move{MoveKind::step, step.worker};
}

std::optional<Move> Adversary::faultFor(WorkerId worker, const Scene& scene) {
  // A crowd that only waits would soak up the whole budget, and break nothing.
  const bool involved =
      scene[worker].phase() != Phase::acquire || scene[worker].totals.retries == 0;
  const auto spend = [&](int& left) {
    const bool strikes = left > 0 && dice_.chance(involved ? faultChance_ : faultChance_ / 20);
    left -= strikes ? 1 : 0;
    return strikes;
  };
  if (spend(left_.stalls)) return Move{MoveKind::stall, worker};
  if (spend(left_.crashes)) return Move{MoveKind::crash, worker};
  if (scene[worker].status.main().phase == Phase::work && spend(left_.errors))
    return Move{MoveKind::fail, worker};
  const Move lostReply{MoveKind::loseReply, worker};
  if (left_.lostReplies > 0 && isAllowed(lostReply, scene) && spend(left_.lostReplies))
    return lostReply;
  const Move heldUp{MoveKind::holdUp, worker};
  if (left_.lateRequests > 0 && isAllowed(heldUp, scene) && spend(left_.lateRequests))
    return heldUp;
  return std::nullopt;
}

std::optional<Move> Adversary::faultOfServers(const Run& run) {
  const Conditions& conditions = run.scene.conditions;
  if (left_.ofServers() == 0 || !dice_.chance(2 * faultChance_)) return std::nullopt;
  constexpr std::array kinds{MoveKind::restart, MoveKind::snapshot,   MoveKind::fill,
                             MoveKind::jump,    MoveKind::cutReplica, MoveKind::failOver};
  Move move{kinds.at(dice_.below(kinds.size()))};
  if (move.target() == Target::server)
    move.server = lockServer(1 + static_cast<int>(dice_.below(conditions.layout.lockServers)));
  if (move.kind == MoveKind::jump)
    move.duration = dice_.chance(50) ? run.settings.lease + Millis{1} : anyTime(run);
  if (!left_.covers(move) || !conditions.objectionTo(move).empty()) return std::nullopt;
  left_.charge(move);
  return move;
}

}  // namespace locklab
