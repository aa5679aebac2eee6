#pragma once

#include "code/workload.hpp"
#include "workloads/skew.hpp"

namespace locklab::job {

inline constexpr Parameter period{
    "period-ms", "Period, ms", "Time from one run of the job to the next", 1, 86'400'000, 1000};
inline constexpr Parameter leastHold{
    "hold-ms", "Hold, ms", "The least time for which the lock is held", 0, 86'400'000, 200};

inline constexpr Fact due{"job-due", "sees period {id} begin on its clock, which is {n} ms behind"};
inline constexpr Fact missed{"job-missed", "is too late for period {id}, and skips it", true};
inline constexpr Fact ran{"job-ran", "starts run {n} of the job for period {id}", true};

/// A host's scheduler.
class Host : public Program {
 public:
  using Program::Program;

 protected:
  /// Sleeps until this host's clock shows the start of period `id`. False if that is already past.
  Task<bool> untilDue(Here here = Here::current());

  const Millis hold{parameter(leastHold)};
};

Workloads workloads();

}  // namespace locklab::job
