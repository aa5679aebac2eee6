#pragma once

#include "code/lock.hpp"

namespace locklab::locks {

/// Version 1. SETNX looks and writes in
/// one command, so only one worker wins.
struct Setnx : Lock {
  using Lock::Lock;

  Task<bool> attempt() override {
    Reply set = co_await redis(
      "SETNX", key, "LOCK");
    co_return set.ok();
  }

  Task<> release() override {
    co_await redis("DEL", key);
  }
};

}  // namespace locklab::locks
