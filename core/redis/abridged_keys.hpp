#pragma once

#include "redis/keyspace.hpp"

namespace locklab {

constexpr int mostMembersShown = 100;

/// As `readKeys`, or with no names `readKeyspace`, but a key with more than `mostMembersShown`
/// members has only their number for a value. So the cost does not grow with a workload's data.
Keyspace readAbridgedKeys(Connection& admin, const std::optional<Names>& names);

}  // namespace locklab
