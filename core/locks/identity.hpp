#pragma once

#include "code/lock.hpp"

namespace locklab::locks {

/// Version 2. The value says whose lock
/// it is, and release looks first.
struct Identity : Lock {
  using Lock::Lock;

  Task<bool> attempt() override {
    Reply set =
      co_await redis("SETNX", key, token);
    co_return set.ok();
  }

  Task<> release() override {
    Reply owner =
      co_await redis("GET", key);
    if (owner == token)
      co_await redis("DEL", key);
  }
};

}  // namespace locklab::locks
