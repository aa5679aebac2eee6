#pragma once

#include <condition_variable>
#include <mutex>

#include "base/time.hpp"

namespace locklab {

/// A host's mutex. Unlike std::mutex it lets its holder die, and tells the waiters so.
class HostMutex {
 public:
  enum class State : std::uint8_t { free, held, abandoned };

  /// Returns the state that it found: `free` means that the caller now holds it.
  State lockWithin(Millis patience) {
    std::unique_lock lock(mutex_);
    changed_.wait_for(lock, patience, [&] { return state_ != State::held; });
    const State found = state_;
    if (found == State::free) state_ = State::held;
    return found;
  }

  void leave(State state) {
    const std::lock_guard lock(mutex_);
    state_ = state;
    changed_.notify_one();
  }

 private:
  std::mutex mutex_;
  std::condition_variable changed_;
  State state_ = State::free;
};

}  // namespace locklab
