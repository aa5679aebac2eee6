#pragma once

#include "check/limits.hpp"
#include "check/token_check.hpp"
#include "check/world.hpp"
#include "engine/lock_watch.hpp"
#include "judge/scene.hpp"

namespace locklab {

/// What all the searches of one check share: the answers of Redis, and what has been seen so far.
struct SearchLab {
  /// Throws LabError.
  SearchLab(Lab& lab, const Settings& settings, LimitGuard& limits);

  LimitGuard& guard;
  World firstWorld;
  Oracle oracle;
  OracleProbe probe;
  LockWatch watch;
  TokenCheck tokens;
  Totals seen;  ///< Over all the moves that have been worked out.
  std::string firstRedisError;
};

}  // namespace locklab
