#pragma once

#include "engine/key_source.hpp"
#include "model/event.hpp"

namespace locklab {

MemberChanges memberChangesOf(const KeyEdit& edit);

/// The events that tell of one key's change across `cause`, which is a command, a fault or an
/// advance of the clock. Only a write to a lock key makes a hold.
void appendKeyEvents(const Event& cause, const ServerEdit& change, bool isLockKey,
                     std::vector<Event>& events);

}  // namespace locklab
