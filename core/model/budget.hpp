#pragma once

namespace locklab {

struct Move;

/// How many faults a schedule may have.
struct FaultBudget {
  int stalls = 1;
  int crashes = 1;
  int errors = 0;
  // Of the lock's servers.
  int restarts = 0;
  int evictions = 0;
  int clockJumps = 0;
  int lostReplies = 0;
  int failovers = 0;
  int lateRequests = 0;

  int ofServers() const {
    return restarts + evictions + clockJumps + lostReplies + failovers + lateRequests;
  }
  bool covers(const Move& move) const;
  void charge(const Move& move);
  bool operator==(const FaultBudget&) const = default;
};

}  // namespace locklab
