#pragma once

#include "check/matrix.hpp"

namespace locklab {

/// The rows that a course shows in one half of the matrix.
inline std::vector<LockKindPtr> taughtLocks(Failing half) {
  Names names = half == Failing::workers ? courseLockNames()
                                         : Names{"lua-release", "wait-replica", "redlock"};
  names.emplace_back("fencing");
  std::vector<LockKindPtr> locks;
  for (const std::string& name : names) locks.push_back(builtInLock(name));
  return locks;
}

}  // namespace locklab
