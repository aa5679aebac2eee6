#pragma once

#include "locks/pubsub_naive.hpp"

namespace locklab::locks {

/// The release may have come before the
/// SUBSCRIBE, so it tries once more first.
struct Pubsub : PubsubNaive {
  using PubsubNaive::PubsubNaive;

  Task<bool> waitForLock() override {
    bool won = co_await attempt();
    if (won) co_return true;
    co_return co_await PubsubNaive::
      waitForLock();
  }

  std::vector<Site> otherParts()
    override {
    return {
      waitForLock().origin(),
      PubsubNaive::waitForLock()
        .origin()};
  }
};

}  // namespace locklab::locks
