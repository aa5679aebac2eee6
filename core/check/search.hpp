#pragma once

#include "check/model.hpp"

namespace locklab {

struct SearchTask {
  Settings settings;
  FaultBudget budget;
  Reductions reductions;
  std::vector<Move> prefix;  ///< Moves already made in Step; every advance has its duration.
  InvariantSet wanted = InvariantSet().set();  ///< It stops once these are all broken.
  SearchScope scope;
  /// Called with each invariant's way as soon as it is found.
  std::function<void(std::size_t invariant, const std::vector<Move>&)> onWay;
};

struct SearchResult {
  /// For each invariant that can be broken, a shortest way from the end of the prefix. It lacks
  /// most stalls and resumptions: see Successor.
  std::array<std::optional<std::vector<Move>>, mostInvariants> ways;
  InvariantSet holding;
  std::string failure;          ///< Why some that were wanted are neither broken nor holding.
  Reductions reductions;        ///< Those that proved sound for this lock.
  bool coversAnyRetry = false;  ///< What holds does so for every `retry` and `wait`.
  std::size_t states = 0;
};

/// Goes through every schedule within the bounds.
SearchResult search(SearchLab& lab, SearchTask task);

}  // namespace locklab
