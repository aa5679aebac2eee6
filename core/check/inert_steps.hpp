#pragma once

#include "check/tables.hpp"

namespace locklab {

/// Finds the steps that do nothing, whatever the others do first, such as a release on a server
/// that does not have the worker's token. Such a step commutes with every other move, so a proof
/// may take it at once and leave out all the other orders.
///
/// A step is taken for inert once it has been so in every world met that lacks the token. That is
/// a guess until `areConfirmed` has tried it on all the worlds of the finished proof.
class InertSteps {
 public:
  InertSteps(Tables& tables, int seats) : tables_(&tables), seats_(seats) {}

  /// The worker's state after the inert steps that it can take now.
  WorkerStateId after(WorldId world, WorkerStateId state, int seat);
  /// Is told the world of each state of the proof.
  void meet(WorldId world);
  bool areConfirmed();

 private:
  struct Step {
    WorkerStateId next = 0;
    /// The server that must lack the token. With none the step ends the worker's attempt, which
    /// the invariants judge, so nothing in the world may name the worker.
    std::optional<ServerId> server;
  };
  struct Finding {
    bool isMade = false;
    std::optional<Step> step;
  };

  std::optional<Step> stepOf(WorkerStateId id);
  std::optional<Step> guess(WorkerStateId id);
  std::optional<Step> guessForStalled(WorkerStateId id);
  bool applies(const Step& step, WorldId world, int seat) const;
  bool isInertIn(WorldId world, WorkerStateId id, const Step& step);
  bool isInertUnheard(WorkerStateId id, const Step& step);
  /// None if Redis refuses the command there.
  std::optional<Tables::Effect> tried(MoveKind move, WorldId world, WorkerStateId id, int seat);

  Tables* tables_;
  int seats_;
  std::vector<Finding> findings_;  ///< By worker state.
  std::vector<std::pair<WorkerStateId, Step>> guesses_;
  std::vector<WorldId> worlds_;
  std::vector<bool> isMet_;
};

}  // namespace locklab
