#pragma once

#include "code/lock.hpp"

namespace locklab::locks {

/// Everyone walks in.
struct None : Lock {
  using Lock::Lock;

  Task<bool> attempt() override {
    co_return true;
  }

  Task<> release() override {
    co_return;
  }
};

}  // namespace locklab::locks
