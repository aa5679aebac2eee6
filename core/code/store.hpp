#pragma once

#include "code/lock.hpp"

namespace locklab {

/// The protected data, as the holder of a lock reaches it. Where the lock has a fence number, the
/// store refuses a write whose number is below the highest that it has seen.
class Store {
 public:
  using Here = std::source_location;

  // A read must raise the fence too. If only writes did, a stale holder could write between the
  // new holder's read and its write, and that update would be lost.
  static constexpr std::string_view fencedRead =
      "if tonumber(ARGV[1]) > tonumber(redis.call('GET', KEYS[2]) or 0) then "
      "redis.call('SET', KEYS[2], ARGV[1]) end "
      "return redis.call('GET', KEYS[1])";

  static constexpr std::string_view fencedWrite =
      "if tonumber(ARGV[1]) < tonumber(redis.call('GET', KEYS[2]) or 0) then return nil end "
      "redis.call('SET', KEYS[2], ARGV[1]) "
      "return redis.call('SET', KEYS[1], ARGV[2])";

  Store(Lock& lock, std::string_view name) : lock_(&lock), key_(lock.me.keyNamed(name)) {}

  Worker::Answer read(Here here = Here::current());
  /// Answers nil to a refused write.
  Worker::Answer write(std::int64_t value, Here here = Here::current());

 private:
  Lock* lock_;
  std::string key_;
};

/// The fencing token that a read or a write of the store carries, if any.
std::optional<std::int64_t> fenceIn(const Exchange& exchange);

}  // namespace locklab
