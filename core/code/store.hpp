#pragma once

#include "code/lock.hpp"

namespace locklab {

/// The protected data, as the holder of a lock reaches it. Where the lock has a fence number, the
/// store refuses a write whose number is below the highest that it has seen.
class Store {
 public:
  using Here = std::source_location;

  Store(Lock& lock, std::string_view name) : lock_(&lock), key_(lock.me.keyNamed(name)) {}

  Worker::Answer read(Here here = Here::current());
  /// Answers nil to a refused write.
  Worker::Answer write(std::int64_t value, Here here = Here::current());

 private:
  Lock* lock_;
  std::string key_;
};

}  // namespace locklab
