#pragma once

#include "code/lock.hpp"

namespace locklab {

enum class Outcome : std::uint8_t { done, refused, failed, gaveUp };

/// Acquires, runs `work` if that succeeded, and releases as the `unlock` setting says.
/// `progress` is all that the work changes in its caller.
Task<Outcome> underLock(Lock& lock, Task<Outcome> work, const int& progress);

}  // namespace locklab
