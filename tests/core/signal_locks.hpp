#pragma once

#include "support/lab_helpers.hpp"

// Locks that wait in a blocking pop, and semaphores, of the kinds that real libraries have.
namespace locklab::test {

enum class Flaw : std::uint8_t { none, erasesItsSignal, erasesItAfterwards, neverTimesOut };

/// A release pushes to a list on which the waiters block.
template <Flaw Has>
struct SignalList : Lock {
  using Lock::Lock;

  Task<bool> attempt() override {
    Reply set = co_await redis("SET", key, token, "NX", "PX", lease);
    co_return set.ok();
  }
  Task<bool> acquire() override {
    const std::string list = key + ":signal";
    const std::string seconds =
        Has == Flaw::neverTimesOut
            ? "0"
            : std::to_string(static_cast<double>(longestWait().count()) / 1000);
    for (;;) {
      const bool won = co_await attempt();
      if (won || attempts == 1) co_return won;
      Reply signal = co_await redis("BLPOP", list, seconds);
      if (!signal.ok()) co_return co_await attempt();
    }
  }
  Task<> release() override {
    const Script lua{"release", R"(
      if redis.call('GET', KEYS[1]) ~= ARGV[1] then return 0 end
      redis.call('DEL', KEYS[2])
      redis.call('LPUSH', KEYS[2], 1)
      if ARGV[2] == '1' then redis.call('DEL', KEYS[2]) end
      return redis.call('DEL', KEYS[1]))"};
    const std::string list = key + ":signal";
    const int erases = Has == Flaw::erasesItsSignal || Has == Flaw::neverTimesOut ? 1 : 0;
    co_await redis("EVAL", lua, 2, key, list, token, erases);
    if (Has == Flaw::erasesItAfterwards) co_await redis("DEL", list);
  }
};

/// One member of a set for each holder, with no TTL. It admits `Extra` more than it should.
template <int Extra, bool Releases = true>
struct SetSemaphore : Lock {
  using Lock::Lock;

  Task<bool> attempt() override {
    const Script lua{"join", R"(
      if redis.call('ZCARD', KEYS[1]) >= tonumber(ARGV[2]) then return 0 end
      return redis.call('ZADD', KEYS[1], 1, ARGV[1]))"};
    Reply joined = co_await redis("EVAL", lua, 1, key, token, me.settings().permits + Extra);
    co_return joined.ok();
  }
  Task<> release() override { co_await redis(Releases ? "ZREM" : "ZSCORE", key, token); }
};

/// As a lock of which the lab knows nothing, like a file's or a program's.
template <class Version>
LockKindPtr foreignLock(LockTraits traits = {}) {
  traits.opaque = true;
  auto kind = std::make_shared<LockKind>(*describeLock<Version>("test", "", traits));
  kind->fileText = "#";
  return kind;
}

template <Flaw Has>
LockKindPtr signalListLock() {
  return foreignLock<SignalList<Has>>({.waitsForSignal = true});
}

}  // namespace locklab::test
