#pragma once

#include "workloads/stale.hpp"

namespace locklab::stale {

/// The second delete removes what a
/// reader put back during the update.
struct DoubleDelete : RowUser {
  using RowUser::RowUser;

  Task<> serve() override {
    Reply del =
      co_await redis("DEL", entry);
    if (!deleted(del)) co_return;
    co_await sleep(workTime);
    Reply now = co_await db("INCR", row);
    note(updated, now);
    co_await sleep(delay);
    del = co_await redis("DEL", entry);
    deleted(del);
  }
};

}  // namespace locklab::stale
