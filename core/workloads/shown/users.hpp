#pragma once

#include "workloads/users.hpp"

namespace locklab::users {

/// The table has no unique index, so it
/// takes a second row without a word.
struct PerId : Program {
  using Program::Program;

  Task<> serve() override {
    co_await locked(lockOfId());
  }

  Task<> work() override {
    auto user = key("user", id);
    auto name = me.identity().token;
    Reply rows =
      co_await db("LLEN", user);
    note(rows.ok() ? present : absent);
    co_await sleep(workTime);
    if (rows.ok()) {
      co_await db("LSET", user, 0, name);
      note(updated);
    } else {
      rows =
        co_await db("RPUSH", user, name);
      note(inserted, rows);
    }
  }
};

struct Global : PerId {
  using PerId::PerId;

  Task<> serve() override {
    co_await locked(oneLock);
  }
};

}  // namespace locklab::users
