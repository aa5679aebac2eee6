#pragma once

#include "base/language.hpp"
#include "code/workload.hpp"
#include "workloads/skew.hpp"

namespace locklab::job {

inline constexpr Parameter period{"period-ms",
                                  translatable("Period, ms"),
                                  translatable("Time from one run of the job to the next"),
                                  1,
                                  86'400'000,
                                  1000};
inline constexpr Parameter leastHold{"hold-ms",
                                     translatable("Hold, ms"),
                                     translatable("The least time for which the lock is held"),
                                     0,
                                     86'400'000,
                                     200};

inline constexpr Fact due{
    "job-due", translatable("sees period {id} begin on its clock, which is {n} ms behind")};
inline constexpr Fact missed{"job-missed",
                             translatable("is too late for period {id}, and skips it"), true};
inline constexpr Fact ran{"job-ran", translatable("starts run {n} of the job for period {id}"),
                          true};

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
