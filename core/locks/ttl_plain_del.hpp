#pragma once

#include "locks/ttl.hpp"

namespace locklab::locks {

/// Has a lease, but deletes whatever
/// lock it finds. It does not wait.
struct TtlPlainDel : Ttl {
  using Ttl::Ttl;

  Task<bool> acquire() override {
    return attempt();
  }

  Task<> release() override {
    co_await redis("DEL", key);
  }
};

}  // namespace locklab::locks
