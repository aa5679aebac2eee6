#pragma once

#include "check/check.hpp"

namespace locklab {

struct Sampling {
  std::size_t schedules = 1000;
  std::uint64_t seed = 0;
  int mostWorkers = INT32_MAX;  ///< The others never arrive.
};

/// Adds to a result what seeded random schedules break. Throws LabError.
void sampleInto(CheckLabs& labs, Sampling sampling, LimitGuard& guard, CheckResult& result);

/// Plays seeded random schedules and shrinks those that fail. It can show that an invariant
/// breaks, never that it holds.
CheckResult sample(CheckLabs& labs, const Settings& settings, FaultBudget budget, Sampling sampling,
                   const CheckControl& control = {});

}  // namespace locklab
