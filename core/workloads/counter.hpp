#pragma once

#include "base/language.hpp"
#include "code/workload.hpp"

namespace locklab {

namespace counter {
inline constexpr Fact written{"written", translatable("writes {n} to the counter"), true, true};
/// What the lab reads at the end.
inline constexpr Fact audited{"counter-is"};
}  // namespace counter

/// The work under the lock: adds one, `left` times.
Task<Outcome> count(Lock& lock, int& left);

/// The same from a function that takes the lock again, not knowing that its caller has it.
Task<Outcome> countNested(Lock& outer, int& left);

Workloads counterWorkloads();

}  // namespace locklab
