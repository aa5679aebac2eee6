#pragma once

#include "locks/blocking.hpp"

namespace locklab::locks {

/// Holds the lock if most of five
/// independent servers grant it in time.
struct Redlock : Blocking {
  using Blocking::Blocking;

  Task<bool> attempt() override {
    auto start = me.history().size();
    auto drift = lease / 100 + Millis(2);
    co_await startTimer(lease - drift);
    int granted = 0;
    for (int n = 1; n <= 5; ++n) {
      Reply set = co_await server(
        n, "SET", key, token, "NX", "PX",
        lease);
      if (set.ok()) ++granted;
      keepOnly(start, n, granted);
    }
    Reply valid = co_await timeIsLeft();
    if (granted >= 3 && valid.ok())
      co_return true;
    keepOnly(start, 0, 0);
    co_await release();
    co_return false;
  }

  // On every server: one that gave no
  // reply may have granted it.
  Task<> release() override {
    Script lua{"DEL if mine", R"(
      local k, me = KEYS[1], ARGV[1]
      if redis.call('GET', k) == me
      then return redis.call('DEL', k)
      else return 0 end)"};
    auto start = me.history().size();
    for (int n = 1; n <= 5; ++n) {
      co_await server(
        n, "EVAL", lua, 1, key, token);
      keepOnly(start, n, 0);
    }
  }
};

}  // namespace locklab::locks
