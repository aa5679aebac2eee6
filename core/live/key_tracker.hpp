#pragma once

#include "engine/lock_watch.hpp"
#include "judge/run.hpp"
#include "live/effects.hpp"
#include "live/wake_up_watch.hpp"

namespace locklab {

/// Follows the lock's keys through a Live run's events, and adds those that LockWatch makes of
/// them. It adds only what is certain, and says which invariants it has had to leave in doubt.
class KeyTracker {
 public:
  /// Throws LabError if it needs a server on the lab clock, and none starts.
  KeyTracker(const Settings& settings, const ServerProgram& program, std::string keyPrefix);

  void startAt(Millis unixTime) { known_.startAt(unixTime); }
  /// Appends a command, with the expiries that it revealed before it and its effects after it.
  /// Commands must come in the order in which their server ran them.
  void appendCommand(const Event& command, Instant until, const Observation& observation,
                     std::vector<Event>& events);
  /// Appends any other event, with what follows from it.
  void append(Event event, std::vector<Event>& events);
  /// At the end of the run: see LockWatch.
  std::vector<Event> probeAfterTimers(bool renewed);
  /// Likewise, for those who were left waiting for a signal.
  std::optional<Event> probeAtStandstill() const {
    return wakeUps_ && doubt_.empty() ? wakeUps_->atStandstill() : std::nullopt;
  }
  bool doubtsWakeUps() const { return !wakeUps_ || wakeUps_->isInDoubt(); }

  /// Whether the worker's present attempt has written over anything.
  bool hasRewritten(WorkerId worker) const {
    return std::ranges::count(judgeState_.rewrites, worker, &JudgeState::Hold::worker) > 0;
  }
  WorkerId anyOwner() const { return judgeState_.anyOwner(); }
  /// Why the keys may not be as it has them; empty if they are.
  const std::string& doubt() const { return doubt_; }
  std::string whyNotReplayable() const;

 private:
  void noteWhatRepliesDependOn(const Event& command, const Observation& observation);
  ServerEdits editsOf(const Effects& effects, ServerId server) const;
  void appendEffects(const Event& command, TimeSpan when, const Effects& effects,
                     std::vector<Event>& events);
  void followWakeUps(std::vector<Event>& events);
  void add(std::vector<Event> found, Instant at, std::vector<Event>& events);

  const Settings* settings_;
  std::string keyPrefix_;
  KnownKeys known_;
  std::unique_ptr<Lab> lab_;
  std::unique_ptr<Oracle> oracle_;
  std::unique_ptr<LockProbe> probe_;
  std::unique_ptr<LockWatch> watch_;
  std::optional<WakeUpWatch> wakeUps_;
  JudgeState judgeState_;
  LockUse use_;
  std::vector<WorkerStatus> workers_;
  bool fieldsExpire_ = false;
  bool readsTime_ = false;
  bool watches_ = false;
  bool anyExpired_ = false;
  std::string doubt_;
};

}  // namespace locklab
