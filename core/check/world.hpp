#pragma once

#include "check/zone.hpp"
#include "judge/judge_state.hpp"
#include "model/conditions.hpp"
#include "model/signals.hpp"
#include "oracle/server_state.hpp"

namespace locklab {

/// All of a state but its workers and its zone: the servers, what the invariants remember, and the
/// clock. With zones, a key's `ttl` is the one that it was given, and a timer has what is left of
/// it.
struct World {
  /// By ServerId, as far as the run has them. The replica's is empty while it follows server 1.
  std::vector<ServerState> servers;
  std::vector<ServerState> snapshots;  ///< Likewise, where the persistence is rdb.
  Conditions conditions;
  FaultBudget left{0, 0};  ///< For the servers' faults; the workers' are in State.
  JudgeState judgeState;
  Millis now{};  ///< Stays 0 where the time of day does not matter.
  Signals inTransit;

  ServerState& operator[](ServerId server) { return servers.at(indexOf(server)); }
  const ServerState& operator[](ServerId server) const { return servers.at(indexOf(server)); }

  void rename(const Renaming& renaming);
  /// Workers appear as marked tokens. The search asserts that worlds with equal texts are equal, so
  /// a member that is left out here does not go unnoticed.
  std::string fingerprint() const;

  /// Without zones: when the next key goes.
  std::optional<Millis> nextExpiry() const;
  /// With zones: gives each key that has a TTL its timer's number, from 1, and says where they are
  /// from.
  TimerSources numberTimers();
  /// Those that a jump of that server's clock moves.
  TimerSet timersOn(ServerId server) const;

  bool operator==(const World&) const = default;
};

}  // namespace locklab
