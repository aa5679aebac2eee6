#pragma once

#include "story/card/sources.hpp"

namespace locklab::card {

/// The same code as a Java programmer would write it: with no coroutines and none of the lab's
/// bookkeeping, and with the caller written out where the workload takes the lock.
Lines inJava(const Sources& sources, const Settings& settings);

}  // namespace locklab::card
