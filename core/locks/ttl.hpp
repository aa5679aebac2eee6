#pragma once

#include "locks/blocking.hpp"

namespace locklab::locks {

/// Version 4. Key and lease are set in
/// one command, so a dead holder's lock
/// goes away by itself.
struct Ttl : Blocking {
  using Blocking::Blocking;

  Task<bool> attempt() override {
    Reply set = co_await redis(
      "SET", key, token, "NX", "PX",
      lease);
    co_return set.ok();
  }
};

}  // namespace locklab::locks
