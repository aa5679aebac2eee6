#pragma once

#include <linux/filter.h>

#include <array>
#include <optional>
#include <vector>

#include "program/program_clock.hpp"

// The system calls by which a program learns of time and chance, and the lab's answers to them.
// Everything that depends on the processor is here.
namespace locklab {

/// Whether this build can answer them.
bool knowsThisProcessor();

/// A seccomp filter that stops a thread at each of them.
std::vector<sock_filter> timeFilter();

/// At exec. The vDSO reads the clock with no system call, so the program must not find it.
void hideVdso(pid_t thread);

/// A call as the program made it, before the lab took its timeout away.
struct TimedWait {
  long number = 0;
  std::array<std::uint64_t, 6> arguments{};
  long resultAtDeadline = 0;
};

/// For a thread that the filter has stopped. Answers its call, or else lets it wait with no timeout
/// and enters its deadline: `endWait` must then follow when the call returns.
std::optional<TimedWait> beginCall(pid_t thread, pid_t process, ProgramClock& clock);
void endWait(pid_t thread, const TimedWait& wait, bool atDeadline);

}  // namespace locklab
