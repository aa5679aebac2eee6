#pragma once

#include "locks/setnx.hpp"

namespace locklab::locks {

/// Adds the lease with a second command,
/// which a dead worker never sends.
struct SetnxExpire : Setnx {
  using Setnx::Setnx;

  Task<bool> attempt() override {
    Reply set = co_await redis(
      "SETNX", key, "LOCK");
    if (!set.ok()) co_return false;
    co_await redis("PEXPIRE", key, lease);
    co_return true;
  }
};

}  // namespace locklab::locks
