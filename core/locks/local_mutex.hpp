#pragma once

#include "code/lock.hpp"

namespace locklab::locks {

/// Keeps out the threads of its own
/// host, and knows of no others.
struct LocalMutex : Lock {
  using Lock::Lock;

  Task<bool> attempt() override {
    co_await lockHostMutex();
    co_return true;
  }

  Task<> release() override {
    co_await unlockHostMutex();
  }
};

}  // namespace locklab::locks
