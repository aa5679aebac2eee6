#pragma once

#include "check/model.hpp"

namespace locklab {

/// The same moves, still breaking the invariant with the last of them, in the order that switches
/// between workers least often. Each advance and jump then has its duration. None if the model has
/// no such way.
std::optional<std::vector<Move>> inStoryOrder(Model& model, const State& start,
                                              const std::vector<Move>& way, std::size_t invariant);

}  // namespace locklab
