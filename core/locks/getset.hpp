#pragma once

#include "locks/identity.hpp"
#include "workloads/skew.hpp"

namespace locklab::locks {

/// The key has no TTL. Its value is a
/// deadline, which each client judges by
/// its own clock.
struct Getset : Identity {
  using Identity::Identity;

  Task<bool> attempt() override {
    Reply time = co_await clock();
    auto now = hostTime(me, time);
    auto deadline = now + lease.count();
    token = std::to_string(deadline);
    Reply set =
      co_await redis("SETNX", key, token);
    if (set.ok()) co_return true;
    Reply seen =
      co_await redis("GET", key);
    if (!seen.ok()) co_return false;
    if (seen.number() >= now)
      co_return false;
    // It looks expired. Only the first
    // GETSET gets that value back.
    Reply old = co_await redis(
      "GETSET", key, token);
    co_return old == seen.text;
  }
};

}  // namespace locklab::locks
