#pragma once

#include "check/limits.hpp"
#include "lab/lab.hpp"
#include "step/scenario.hpp"

namespace locklab {

/// What a challenge's budget has left after a run's first moves.
FaultBudget budgetLeft(FaultBudget budget, const Run& run, std::size_t moveCount);
/// Why the budget forbids a move, or empty if it does not.
std::string budgetObjection(const Move& move, FaultBudget left);

/// The moves that count towards par: all but stalls and resumptions, which the budget covers.
int scoreOf(const Run& run, std::size_t moveCount);

struct Hint {
  std::optional<Move> move;  ///< The first of a shortest way to the goal; none if no way is left.
  int movesToGoal = 0;       ///< Counted as for par.
  std::size_t states = 0;
};

/// Searches on from the run's first moves; with none, `movesToGoal` is par. Throws LabError.
Hint hintFor(Lab& lab, const Run& run, std::size_t moveCount, InvariantId target,
             FaultBudget budget, const CheckControl& control = {});

}  // namespace locklab
