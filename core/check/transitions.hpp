#pragma once

#include "check/remembered_servers.hpp"
#include "check/worker_state.hpp"

namespace locklab {

/// What came of a move, beside the changes to its world and worker.
struct MoveResult {
  InvariantSet broken;
  bool needsProbe = false;    ///< It may have left a lock that nobody uses.
  bool happened = true;       ///< False for a fault of a request where there was none.
  TimerSources workerTimers;  ///< An existing one is counted among the worker's own.
  /// It changed only its worker, and read only the server in `serverReadBy`.
  bool isLocal = false;
};

/// The server to which that action sends a command that is already pending.
std::optional<ServerId> serverReadBy(WorkerAction action, const WorkerStatus& status);

/// Works out a move the slow and faithful way: with the engine that Step uses, on the worker's real
/// code and a real server's replies. Each method changes its arguments.
class Transitions {
 public:
  Transitions(SearchLab& lab, const Settings& settings, Reductions reductions);

  MoveResult ofWorker(WorkerAction action, World& world, WorkerState& state, WorkerId seat);
  /// An advance of the clock, as far as it concerns the world, or a fault of the servers.
  MoveResult ofWorld(const Move& move, World& world, TimerSet firing);
  InvariantSet atRest(World world, const LockUse& use);
  InvariantSet whileWaiting(World world, const IdleWaiters& waiters);
  /// `lingering` has a bit for each seat whose worker has only a background task left.
  InvariantSet atEnd(World world, std::uint32_t lingering);

  /// Whether its arrival, or the end of that task's sleep, neither reads nor changes anything.
  bool arrivesSilently(const WorkerState& state);
  bool wakesSilently(const WorkerState& state, TaskId task);

  WorkerGraph& graph() { return graph_; }
  bool anyPausedFreely() const { return anyPausedFreely_; }

 private:
  class Scope;

  MoveResult apply(WorkerAction action, World& world, WorkerState& state, WorkerId seat);
  void treatAsAbsentIfAlike(const World& world, WorkerState& state, WorkerId seat,
                            MoveResult& outcome);

  SearchLab* lab_;
  const Settings* settings_;
  InvariantSet judged_;
  Reductions reductions_;
  WorkerGraph graph_;
  bool anyPausedFreely_ = false;
};

}  // namespace locklab
