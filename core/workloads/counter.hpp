#pragma once

#include "code/critical_section.hpp"
#include "code/store.hpp"

namespace locklab {

/// A worker's whole life.
Task<> countUp(Worker& me);

/// The work under the lock: adds one, `left` times.
Task<Outcome> count(Lock& lock, int& left);

/// Reads the counter for the verdict.
Task<> auditCounter(Worker& lab);

/// The lock that guards the counter.
std::unique_ptr<Lock> counterLock(Worker& me);

}  // namespace locklab
