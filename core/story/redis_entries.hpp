#pragma once

#include "story/moment.hpp"

namespace locklab {

/// A key or a server, in words that are safe to print. One with no name is only a remark.
struct RedisEntry {
  std::string name;
  std::string value;
  std::string remark;
  WorkerId writer = WorkerId::nobody;
  bool changed = false;             ///< By the move just made.
  bool misDeleted = false;          ///< By that move.
  std::optional<double> leaseLeft;  ///< From 0 to 1.
};

/// What Redis holds, and who believes that they hold the lock.
std::vector<RedisEntry> redisEntries(const Moment& moment);
/// Empty where there is no replica.
std::vector<RedisEntry> replicaEntries(const Moment& moment);

}  // namespace locklab
