#pragma once

#include "judge/scene.hpp"
#include "model/move.hpp"

namespace locklab {

/// Why the move cannot be made now ("A is stalled"), or empty if it can.
std::string objectionTo(const Move& move, const Scene& scene);

inline bool isAllowed(const Move& move, const Scene& scene) {
  return objectionTo(move, scene).empty();
}

}  // namespace locklab
