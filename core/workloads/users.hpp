#pragma once

#include "base/language.hpp"
#include "code/workload.hpp"

namespace locklab::users {

inline constexpr Parameter userCount{
    "users",
    translatable("Users"),
    translatable("Different users that the requests are dealt out to"),
    1,
    100'000,
    1};

inline constexpr Fact absent{"user-absent", translatable("looks user {id} up and finds no row")};
inline constexpr Fact present{"user-present", translatable("looks user {id} up and finds a row")};
inline constexpr Fact inserted{"user-inserted",
                               translatable("adds row {n} for user {id} to the table"), true};
inline constexpr Fact updated{"user-updated", translatable("updates the row of user {id}"), true};
inline constexpr Fact uncommitted{
    "user-uncommitted", translatable("inserts a row for user {id}, but has not committed it")};

/// Saves a user in a database transaction. Its insert waits in a set on the store's server, where
/// no look-up sees it, until it commits. MULTI would not do: on someone's own server the release
/// shares the connection, and would be queued too.
class Transactional : public Program {
 public:
  using Program::Program;

  /// Rolls back.
  Task<> cleanUp() override;

 protected:
  Task<> insert(Here here = Here::current());
  Task<> commit(Here here = Here::current());

 private:
  std::string pending() const { return key("uncommitted", id); }
};

Workloads workloads();

}  // namespace locklab::users
