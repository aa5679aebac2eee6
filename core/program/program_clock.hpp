#pragma once

#include <sys/types.h>

#include <map>
#include <memory>

#include "base/descriptor.hpp"
#include "base/time.hpp"

namespace locklab {

/// What a traced program is told of time and chance, and the timers that it has set. All times but
/// `wall` are on its monotonic clock.
struct ProgramClock {
  struct TimerFile {
    std::shared_ptr<Descriptor> file;  ///< The lab's copy of the program's timerfd.
    Instant deadline{};
    Instant interval{};
  };
  /// A process, and one of its descriptors.
  using FileOf = std::pair<pid_t, int>;

  Instant monotonic{};
  Instant wall{};
  /// Some code, such as libuuid, reads the clock until it changes. For a thread that keeps reading
  /// it from one place it creeps on, by under 1 ms. By thread: that place, and how often in a row.
  std::map<pid_t, std::pair<std::uint64_t, int>> repeatedReads;
  std::uint64_t randomState = 0;

  std::map<pid_t, Instant> deadlines;  ///< Of each thread that waits with a timeout.
  std::map<FileOf, TimerFile> timerFiles;
  std::map<FileOf, Instant> socketTimeouts;
};

}  // namespace locklab
