#pragma once

#include "locks/identity.hpp"

namespace locklab::locks {

/// Knows its own lock by the time at
/// which it took it.
struct Timestamp : Identity {
  using Identity::Identity;

  Task<bool> attempt() override {
    Reply now = co_await clock();
    token = now.text;
    Reply set = co_await redis(
      "SET", key, token, "NX", "PX",
      lease);
    co_return set.ok();
  }
};

}  // namespace locklab::locks
