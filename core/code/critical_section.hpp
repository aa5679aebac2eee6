#pragma once

#include "code/lock.hpp"

namespace locklab {

enum class Outcome : std::uint8_t { done, refused, failed, gaveUp };

/// Whether a lock that was won is given back, or left for its lease to end.
enum class Afterwards : std::uint8_t { release, keep };

/// Whether the worker takes the lock from outside, or again from within the work under it.
enum class Depth : std::uint8_t { outermost, nested };

/// The three things that a Caller puts in order. Each tells the judge and the checker of itself.
class CriticalSection {
 public:
  /// `progress` is all that `job` changes in its owner.
  CriticalSection(Lock& lock, Task<Outcome> job, const int& progress, Depth depth);

  Outcome outcome() const { return outcome_; }
  void noteError() { outcome_ = Outcome::failed; }

 protected:
  Task<bool> acquire();
  /// Throws WorkError.
  Task<> work();
  Task<> release();

 private:
  void leave();

  Lock* lock_;
  Task<Outcome> job_;
  const int* progress_;
  Depth depth_;
  std::size_t start_;
  Outcome outcome_ = Outcome::gaveUp;
};

/// A line of the Caller's function that runs under the lock's settings.
Site callerOrigin(Lock& lock, Afterwards afterwards, Depth depth);

/// Acquires a lock again from within the work under it, runs `work`, and releases it once.
Task<Outcome> nestedUnder(Lock& lock, Task<Outcome> work);

/// Acquires, runs `work` if that succeeded, and releases as the `unlock` setting says.
/// `progress` is all that the work changes in its caller.
Task<Outcome> underLock(Lock& lock, Task<Outcome> work, const int& progress,
                        Afterwards afterwards = Afterwards::release);

}  // namespace locklab
