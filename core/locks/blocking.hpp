#pragma once

#include "locks/identity.hpp"

namespace locklab::locks {

/// Version 3. A worker that finds the
/// lock taken tries again for a while.
struct Blocking : Identity {
  using Identity::Identity;

  Task<bool> acquire() override {
    for (int n = 1;; ++n) {
      bool won = co_await attempt();
      if (won || n == attempts)
        co_return won;
      co_await sleep(retry);
    }
  }
};

}  // namespace locklab::locks
