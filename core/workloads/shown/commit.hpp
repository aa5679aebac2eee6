#pragma once

#include "workloads/users.hpp"

namespace locklab::users {

/// Like @Transactional around a method
/// that locks and unlocks.
struct UnlockThenCommit : Transactional {
  using Transactional::Transactional;

  Task<> serve() override {
    bool won =
      co_await locked(lockOfId());
    // The lock is already released.
    if (won) co_await commit();
  }

  Task<> work() override {
    Reply rows = co_await db(
      "LLEN", key("user", id));
    note(rows.ok() ? present : absent);
    co_await sleep(workTime);
    if (!rows.ok()) co_await insert();
  }
};

/// The whole transaction is inside the
/// critical section.
struct CommitThenUnlock : Transactional {
  using Transactional::Transactional;

  Task<> serve() override {
    co_await locked(lockOfId());
  }

  Task<> work() override {
    Reply rows = co_await db(
      "LLEN", key("user", id));
    note(rows.ok() ? present : absent);
    co_await sleep(workTime);
    if (rows.ok()) co_return;
    co_await insert();
    co_await commit();
  }
};

}  // namespace locklab::users
