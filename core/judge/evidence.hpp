#pragma once

#include "judge/invariant.hpp"

namespace locklab {

/// "step 7" in Step, "12.345 ms" in Live.
std::string momentOf(const Event& event);

/// The sentence "CLAUSE: CAUSE.", or "CLAUSE." where no cause is known.
std::string withCause(const std::string& clause, const std::string& cause);

/// Looks back from a violation for the events behind it, and notes each one that is cited.
class Evidence {
 public:
  using Found = std::optional<std::size_t>;

  Evidence(const EventLog& log, const Violation& violation) : log_(&log), at_(violation.event) {}

  const Event& operator[](std::size_t index) const { return (*log_)[index]; }

  /// The latest event before the violation, and after `since`, that fits.
  template <class Fits>
  Found latest(const Fits& fits, std::size_t since = 0) const {
    for (std::size_t index = at_; index-- > since;) {
      if (fits((*log_)[index])) return index;
    }
    return std::nullopt;
  }
  Found latest(WorkerId worker, EventKind kind, std::size_t since = 0) const;
  /// The same, but the violation itself if there is none.
  template <class Fits>
  std::size_t latestOrNow(const Fits& fits) const {
    return latest(fits).value_or(at_);
  }
  std::size_t noteBy(const Fact& fact, WorkerId worker) const {
    return latestOrNow(
        [&](const Event& event) { return event.fact() == &fact && event.worker == worker; });
  }
  std::size_t noteOn(const Fact& fact, int id) const {
    return latestOrNow(
        [&](const Event& event) { return event.fact() == &fact && event.as<Note>().id == id; });
  }
  /// When the worker last wrote a lock key in its present round.
  Found claimOf(WorkerId worker) const;
  /// The worker's command that made an event.
  std::size_t commandBehind(std::size_t index) const;

  /// "A's lock expired at step 4", or empty if the worker's lock is still there or never was.
  std::string howLockWasLost(WorkerId worker);

  /// "A key that had been deleted came back in the failover at step 4", or empty if none did.
  std::string howLockCameBack();
  /// When the worker last wrote a lock key or took a mutex, in any round.
  std::size_t lockWrittenBy(WorkerId worker) const;

  /// "at step 7"
  std::string at(std::size_t index);
  /// "from step 7 on", and cites the event likewise.
  std::string onwardsFrom(std::size_t index);
  Explanation conclude(std::string headline, std::string sentence);

 private:
  std::string lossAt(std::size_t index, const std::string& loser);

  const EventLog* log_;
  std::size_t at_;
  std::vector<std::size_t> cited_;
};

}  // namespace locklab
