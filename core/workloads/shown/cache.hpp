#pragma once

#include "workloads/cache.hpp"

namespace locklab::cache {

/// Whoever misses asks the database.
struct Plain : Reader {
  using Reader::Reader;

  Task<> serve() override {
    return lookUp();
  }

  Task<> lookUp() override {
    Reply got =
      co_await redis("GET", entry());
    note(got.ok() ? hit : miss);
    if (!got.ok()) co_await onMiss();
  }

  Task<> onMiss() override {
    return load();
  }

  Task<> load() override {
    Reply row = co_await query();
    if (row.ok()) co_await put(row.text);
  }

  Task<> put(std::string row) override {
    co_await redis(
      "SET", entry(), row, "PX", ttl);
  }
};

/// One rebuilds. The others get the lock
/// later, and find the work done.
struct Locked : Plain {
  using Plain::Plain;

  Task<> onMiss() override {
    co_await locked(lockOfId());
  }

  Task<> work() override {
    Reply got =
      co_await redis("GET", entry());
    if (got.ok())
      note(rebuilt);
    else
      co_await load();
  }
};

/// One renews an ageing entry while the
/// others still answer from it.
struct Ahead : Locked {
  using Locked::Locked;

  Task<> serve() override {
    co_await lookUp();
    Reply left =
      co_await redis("PTTL", entry());
    Millis life{left.number()};
    if (
      life >= ttl / 2 || life < Millis())
      co_return;
    note(ageing, left);
    co_await lockedIfFree(lockOfId());
  }

  Task<> work() override {
    Reply left =
      co_await redis("PTTL", entry());
    if (Millis(left.number()) >= ttl / 2)
      note(rebuilt);
    else
      co_await load();
  }
};

struct Jittered : Plain {
  using Plain::Plain;

  Task<> put(std::string row) override {
    co_await redis(
      "SET", entry(), row, "PX",
      ttl + jitter(ttl));
  }
};

/// No request is served until one worker
/// has loaded every row, one at a time.
struct WarmedUp : Plain {
  using Plain::Plain;

  Task<> serve() override {
    Reply ready =
      co_await redis("EXISTS", warm);
    bool open = ready.ok();
    if (!open)
      open = co_await locked(oneLock);
    if (open) co_await lookUp();
  }

  Task<> work() override {
    Reply ready =
      co_await redis("EXISTS", warm);
    if (ready.ok()) co_return;
    for (int row = 1;
         row <= parameter(keyCount);
         ++row)
      co_await loadRow(row);
    co_await redis("SET", warm, 1);
  }
};

/// Briefly, as the row may yet be made.
struct MissCached : Plain {
  using Plain::Plain;

  Task<> load() override {
    Reply row = co_await query();
    if (row.ok())
      co_await put(row.text);
    else
      co_await redis(
        "SET", entry(), "none", "PX",
        ttl / 4);
  }
};

/// A clear bit proves that an id has no
/// row. Set bits prove nothing.
struct Bloom : Plain {
  using Plain::Plain;

  Task<> setUp() override {
    co_await fillFilter();
    co_await Plain::setUp();
  }

  Task<> serve() override {
    for (int n = 0;
         n < parameter(hashCount); ++n) {
      Reply bit = co_await redis(
        "GETBIT", filter, bitOf(n));
      if (bit == "0") {
        note(stopped, bitOf(n));
        co_return;
      }
    }
    note(passed);
    co_await lookUp();
  }
};

/// A poor answer now, rather than a queue
/// that grows at the database.
struct Shedding : Plain {
  using Plain::Plain;

  Task<> load() override {
    Reply row = co_await queryIfFree();
    if (row.isError()) note(shed);
    if (row.ok()) co_await put(row.text);
  }
};

}  // namespace locklab::cache
