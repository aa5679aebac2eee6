#pragma once

#include "locks/lua_release.hpp"

namespace locklab::locks {

/// Each holder gets a higher number than
/// the last, and the store refuses the
/// writes of a lower one.
struct Fencing : LuaRelease {
  using LuaRelease::LuaRelease;

  Task<bool> attempt() override {
    Script lua{"SET NX+INCR", R"(
      return redis.call('SET',
        KEYS[1], ARGV[1],
        'NX', 'PX', ARGV[2])
      and redis.call('INCR', KEYS[2]))"};
    auto issued = key + ":fence";
    Reply got = co_await redis(
      "EVAL", lua, 2, key, issued, token,
      lease);
    fence = got.number();
    co_return got.ok();
  }
};

}  // namespace locklab::locks
