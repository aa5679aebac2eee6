#pragma once

#include "locks/lua_release.hpp"

namespace locklab::locks {

/// A second task renews the lease for as
/// long as the key is still its own.
struct Watchdog : LuaRelease {
  using LuaRelease::LuaRelease;

  Task<bool> acquire() override {
    bool won =
      co_await Blocking::acquire();
    if (won)
      me.startTask(
        renew(me, key, token), key,
        token);
    co_return won;
  }

  Task<> release() override {
    me.stopTask(key, token);
    co_await LuaRelease::release();
  }

  // It may outlive this object, so it
  // has its own copies.
  static Task<> renew(
    Worker& me, std::string key,
    std::string token) {
    Script lua{"renew", R"(
      local k, me = KEYS[1], ARGV[1]
      if redis.call('GET', k) == me
      then return redis.call('PEXPIRE',
        k, ARGV[2]) else return 0 end)"};
    Helper dog(me);
    Millis lease = me.settings().lease;
    for (bool mine = true; mine;) {
      co_await dog.sleep(thirdOf(lease));
      Reply got = co_await dog.redis(
        "EVAL", lua, 1, key, token,
        lease);
      mine = got.ok() || got.failed();
    }
  }

  std::vector<Site> otherParts()
    override {
    return {
      Blocking::acquire().origin(),
      renew(me, {}, {}).origin(),
      LuaRelease::release().origin()};
  }
};

}  // namespace locklab::locks
