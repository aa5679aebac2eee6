#pragma once

#include <functional>

#include "model/signals.hpp"

namespace locklab {

/// Finds the missed wake-ups of a Live run. A signal that is on its way cannot be seen, so a miss
/// is certain only once all who waited for the free lock have sat out their time with no signal.
class WakeUpWatch {
 public:
  using IsFree = std::function<bool(const std::string& lock)>;

  explicit WakeUpWatch(int workers) : workers_(workers) { signals_.followsReleases = true; }

  /// The `probed` event, if this one has made a miss certain.
  std::optional<Event> see(const Event& event, const IsFree& isFree);
  /// The same once no signal can come any more.
  std::optional<Event> atStandstill() const;
  /// One waiter sat out its time, and another got a signal that may have been sent only after that.
  bool isInDoubt() const { return inDoubt_; }

 private:
  struct Waiter {
    WorkerStatus status;
    Instant latest{};
    Instant waitsUntil{};  ///< At the least.
  };
  struct Suspicion {
    std::string lock;
    WorkerId first = WorkerId::nobody;
    std::set<WorkerId> waiting;
    bool anyTimedOut = false;
  };

  void suspect(Instant now, const IsFree& isFree);
  /// False if the event has cleared it.
  bool upholds(Suspicion& suspicion, const Event& event);

  std::vector<Waiter> workers_;
  Signals signals_;
  std::vector<Suspicion> suspicions_;
  bool inDoubt_ = false;
};

}  // namespace locklab
