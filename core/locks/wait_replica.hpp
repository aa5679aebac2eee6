#pragma once

#include "locks/lua_release.hpp"

namespace locklab::locks {

/// Counts the lock as won only once a
/// replica has it too.
struct WaitReplica : LuaRelease {
  using LuaRelease::LuaRelease;

  Task<bool> attempt() override {
    Reply set = co_await redis(
      "SET", key, token, "NX", "PX",
      lease);
    if (!set.ok()) co_return false;
    Reply copies =
      co_await redis("WAIT", 1, retry);
    if (copies.ok()) {
      // WAIT speaks for one connection,
      // and a failover replaces that.
      Reply now =
        co_await redis("GET", key);
      if (now == token) co_return true;
    }
    // A WAIT that fails undoes nothing.
    co_await release();
    // The replica may still hold this
    // token, with its old deadline.
    changeToken();
    co_return false;
  }
};

}  // namespace locklab::locks
