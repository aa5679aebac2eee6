#pragma once

#include "code/workload.hpp"
#include "live/known_keys.hpp"
#include "live/monitor.hpp"

namespace locklab {

/// What one command of a Live run did to the lock keys on its server.
struct Effects {
  Names expired;  ///< Known keys that it shows to have expired before it ran.
  /// Each has only its name and its `after`, as the `before` depends on the view.
  std::vector<std::pair<std::string, std::optional<KeyState>>> written;
  std::string doubt;  ///< Why that may not be all, if it may not.
};

/// Whether a key is one to follow.
using KeyFilter = std::function<bool(std::string_view)>;

/// For a built-in lock whose commands and replies say it all.
Effects effectsByReply(const Event& command, const Observation& observation, const KnownKeys& known,
                       const KeyFilter& follows);

/// For any other. The server's notices say which keys were touched, and the commands that MONITOR
/// saw are run again on copies of those keys, on a server of the lab's.
Effects effectsByReplay(const Event& command, const Observation& observation,
                        const KnownKeys& known, const KeyFilter& follows, Oracle& oracle);

}  // namespace locklab
