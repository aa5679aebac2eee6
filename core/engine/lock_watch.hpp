#pragma once

#include <set>

#include "engine/key_source.hpp"
#include "engine/lock_probe.hpp"
#include "judge/judge_state.hpp"
#include "model/lock_use.hpp"

namespace locklab {

/// Turns what becomes of a lock's keys into the events that its invariants judge. It goes by what
/// keeps a fresh worker out, so it suits a lock whose keys and data types the lab has never seen.
class LockWatch {
 public:
  /// For a lock file, an undisturbed acquire shows which of its keys are the lock. Throws LabError.
  LockWatch(const Settings& settings, LockProbe& probe, std::string keyPrefix = {});

  /// The keys on a server that may be a lock's and name that lock's id, or no id.
  using KeysOfLock = std::function<Keyspace(ServerId, std::string_view lockName)>;
  /// A source that has an index saves going through all of its keys for each lock.
  void lookUpKeysWith(KeysOfLock index) { index_ = std::move(index); }

  /// `source` is as it is after `cause`, and `judgeState` as it was before.
  std::vector<Event> eventsOf(const Event& cause, ServerEdits edits, const KeySource& source,
                              const JudgeState& judgeState);

  /// A `probed` event for each lock that is taken although nobody is using it. With `released`,
  /// only that lock is looked at.
  std::vector<Event> probeAtRest(const LockUse& use, std::string_view released,
                                 const KeySource& source, const JudgeState& judgeState);
  /// One if attempts to acquire would keep alive what a worker that has ended left behind.
  std::vector<Event> probeAfterEnd(WorkerId ended, const KeySource& source,
                                   const JudgeState& judgeState);
  /// One if anything is left that could keep a fresh worker out. With `renewed`, a task goes on
  /// renewing a lock, so its timer never runs.
  std::vector<Event> probeAfterTimers(bool renewed, const KeySource& source,
                                      const JudgeState& judgeState);
  /// Whether a fresh worker could acquire the lock whose key that is, at once.
  bool isFree(std::string_view lockKey, const KeySource& source);

 private:
  bool isLockKey(ServerId server, std::string_view key) const;
  std::string lockNameOf(std::string_view key) const;
  LockKeys keysOf(std::string lockName, const KeySource& source) const;
  std::set<std::string> locksWithKeys(const KeySource& source) const;
  LockKeys noKeys() const;
  void rehearse();
  int holdersAdmitted(LockKeys& state, int most, Admission& last);
  Admission admissionOfAll(LockKeys state, Millis wait);
  bool isKeptAlive(LockKeys state);

  const Settings* settings_;
  LockProbe* probe_;
  std::string keyPrefix_;
  KeysOfLock index_;
  bool judgesLeftovers_;
  bool canBeAcquired_;
  int capacity_ = 1;  ///< How many it admits at once, up to the number of permits.
  /// Those that an acquire writes and that keep nobody out, such as a fence's counter.
  std::set<std::string, std::less<>> sideKeys_;
};

}  // namespace locklab
