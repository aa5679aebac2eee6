#pragma once

#include "locks/lua_release.hpp"

namespace locklab::locks {

/// A waiter does not poll. It subscribes,
/// and the release publishes a message.
struct PubsubNaive : LuaRelease {
  using LuaRelease::LuaRelease;

  Task<bool> acquire() override {
    bool won = co_await attempt();
    if (won || attempts == 1)
      co_return won;
    auto channel = key + ":free";
    co_await redis("SUBSCRIBE", channel);
    won = co_await waitForLock();
    co_await redis(
      "UNSUBSCRIBE", channel);
    co_return won;
  }

  // An expiry publishes nothing, so no
  // wait is much longer than the TTL.
  virtual Task<bool> waitForLock() {
    auto start = me.history().size();
    Millis left = longestWait();
    while (left > Millis()) {
      keepOnly(start, 0, left.count());
      Millis limit =
        std::min(left, lease + Millis(1));
      Reply message =
        co_await receive(limit);
      if (message.isNil()) left -= limit;
      bool won = co_await attempt();
      if (won) co_return true;
    }
    co_return false;
  }

  Task<> release() override {
    Script lua{"DEL, PUBLISH", R"(
      local k, me = KEYS[1], ARGV[1]
      if redis.call('GET', k) ~= me
      then return 0 end
      redis.call('DEL', k)
      redis.call('PUBLISH', ARGV[2], 0)
      return 1)"};
    auto channel = key + ":free";
    co_await redis(
      "EVAL", lua, 1, key, token,
      channel);
  }

  std::vector<Site> otherParts()
    override {
    return {waitForLock().origin()};
  }
};

}  // namespace locklab::locks
