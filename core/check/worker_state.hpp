#pragma once

#include "check/worker_graph.hpp"
#include "model/worker_status.hpp"

namespace locklab {

/// One worker's part of a state. The time left on its timers is in the zone.
struct WorkerState {
  enum class Timer : std::uint8_t { none, running, runOut };

  WorkerId symmetryClass = WorkerId::nobody;
  std::optional<NodeId> node;  ///< None before it arrives and after it ends.
  WorkerStatus status;
  std::vector<TaskId> timed;     ///< The tasks whose sleeps or waits have timers, in order.
  std::vector<TaskId> due;       ///< Those whose sleeps have run out while it could not wake.
  Timer ownTimer = Timer::none;  ///< The one that its code sets, which comes after theirs.
  bool pausesFreely = false;     ///< It is in a retry pause that may end at any moment.

  static WorkerState absent(WorkerId symmetryClass) { return {symmetryClass}; }
  static WorkerState ended() { return {.status = {{{Activity::finished}}}}; }
  bool isBlocked(TaskId task) const {
    return status.tasks[indexOf(task)].activity == Activity::blocked;
  }
  /// A wait for a signal has reached its limit, which it does even in a stall.
  bool timesOut() const {
    return std::ranges::any_of(due, [&](TaskId task) { return isBlocked(task); });
  }
  int timerCount() const {
    return static_cast<int>(timed.size()) + (ownTimer == Timer::running ? 1 : 0);
  }

  auto operator<=>(const WorkerState&) const = default;
};

/// What can happen to one worker: a move of the rules, or a part of one.
struct WorkerAction {
  enum class Kind : std::uint8_t { move, wake, unblock, retry, giveUp };

  Kind kind = Kind::move;
  MoveKind move = MoveKind::step;
  std::optional<TaskId> task;

  static WorkerAction of(MoveKind move) { return {Kind::move, move}; }
};

}  // namespace locklab
