#pragma once

#include "workloads/shown/cache.hpp"

namespace locklab::cache {

/// The entry has no TTL, so it never
/// expires under its readers.
struct NoExpiry : Plain {
  using Plain::Plain;

  Task<> put(std::string row) override {
    co_await redis("SET", entry(), row);
  }
};

/// A timer task keeps the entries fresh.
struct Refresher : NoExpiry {
  using NoExpiry::NoExpiry;

  Task<> serve() override {
    co_await rest(ttl);
    for (int row = 1;
         row <= parameter(keyCount);
         ++row)
      co_await loadRow(row);
  }

  Millis pause() const override {
    return {};
  }
};

}  // namespace locklab::cache
