#pragma once

#include "locks/ttl.hpp"

namespace locklab::locks {

/// Version 5. Redis runs a script as one
/// command, so nothing can come between
/// the comparison and the DEL.
struct LuaRelease : Ttl {
  using Ttl::Ttl;

  Task<> release() override {
    Script lua{"DEL if mine", R"(
      local k, me = KEYS[1], ARGV[1]
      if redis.call('GET', k) == me
      then return redis.call('DEL', k)
      else return 0 end)"};
    co_await redis(
      "EVAL", lua, 1, key, token);
  }
};

}  // namespace locklab::locks
