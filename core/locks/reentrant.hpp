#pragma once

#include "locks/blocking.hpp"

namespace locklab::locks {

/// A hash from the owning thread to how
/// many times it has acquired.
struct Reentrant : Blocking {
  using Blocking::Blocking;

  Task<bool> attempt() override {
    Script lua{"count up", R"(
      local k, me = KEYS[1], ARGV[1]
      local call = redis.call
      if call('EXISTS', k) == 1 and
        call('HEXISTS', k, me) == 0
      then return nil end
      local n = call('HINCRBY', k, me, 1)
      call('PEXPIRE', k, ARGV[2])
      return n)"};
    token = me.identity().token;
    Reply count = co_await redis(
      "EVAL", lua, 1, key, token, lease);
    co_return count.ok();
  }

  Task<> release() override {
    Script lua{"count down", R"(
      local k, me = KEYS[1], ARGV[1]
      local call = redis.call
      if call('HEXISTS', k, me) == 0
      then return nil end
      local n = call('HINCRBY', k, me, -1)
      if n == 0 then call('DEL', k) end
      return n)"};
    co_await redis(
      "EVAL", lua, 1, key, token);
  }
};

}  // namespace locklab::locks
