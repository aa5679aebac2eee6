#pragma once

#include "check/server_state.hpp"
#include "judge/ledger.hpp"

namespace locklab {

/// All of a state but its workers: the servers, what the invariants remember, and the clock.
struct World {
  std::array<ServerState, serverCount> servers;
  Ledger ledger;
  Millis now{};                ///< Stays 0 where only relative time matters.
  std::vector<Millis> alarms;  ///< The time that remains on each; see Scene.

  void rename(const Renaming& renaming);
  /// Equal worlds, and only they, give equal text. Workers appear as marked tokens.
  std::string fingerprint() const;
  std::optional<Millis> nextTimer() const;
};

}  // namespace locklab
