#include "workloads/users.hpp"

#include <fmt/format.h>

#include "workloads/shown/commit.hpp"
#include "workloads/shown/users.hpp"

namespace locklab::users {

namespace {

constexpr std::string_view commitScript =
    "if redis.call('SREM', KEYS[1], ARGV[1]) == 0 then return nil end "
    "return redis.call('RPUSH', KEYS[2], ARGV[1])";

class UserTable : public Workload {
 public:
  explicit UserTable(const WorkloadVersion& which)
      : Workload({.name = "users",
                  .invariants = {"one-row-a-user"},
                  .parameters = {&userCount},
                  .facts = {&absent, &present, &inserted, &updated, &uncommitted},
                  .gauge = {"Rows", "rows", "users", ">"},
                  .lockStem = "lock:user:"},
                 which) {}

  int idCount(const Settings& settings) const override { return settings[userCount]; }

  Reading read(const Settings& /*settings*/, const FactCounts& factCounts) const override {
    const FactCounts::Line& rows = factCounts[inserted];
    return {rows.count, rows.ones, rows.most > 1};
  }

  std::string remarkOn(const Settings& /*settings*/, const FactCounts& factCounts) const override {
    return "for " + counted(factCounts[inserted].ones, "user");
  }

  std::string account(const Settings& settings, const FactCounts& factCounts) const override {
    return fmt::format("The table has {} {}, after {}.", counted(factCounts[inserted].count, "row"),
                       remarkOn(settings, factCounts),
                       counted(factCounts[updated].count, "update"));
  }

  std::vector<Measure> measure(const Settings& /*settings*/,
                               const FactCounts& factCounts) const override {
    const FactCounts::Line& rows = factCounts[inserted];
    return {{"rows", rows.count},
            {"duplicates", rows.count - rows.ones},
            {"updates", factCounts[updated].count}};
  }

  Picture draw(const Settings& /*settings*/, const FactCounts& factCounts) const override {
    return {"The user table", rowsById(factCounts[inserted], "user"),
            factCounts[inserted].count == 0 ? "It has no rows yet."
                                            : "A tile is a row, named for who inserted it."};
  }
};

}  // namespace

Task<> Transactional::insert(Here here) {
  Command command("SADD", pending(), me.identity().token);
  co_await me.send(ServerId::store, siteOf(here), std::move(command), "insert");
  note(uncommitted);
}

Task<> Transactional::commit(Here here) {
  Command command("EVAL", commitScript, 2, pending(), key("user", id), me.identity().token);
  const Reply rows = co_await me.send(ServerId::store, siteOf(here), std::move(command), "commit");
  if (rows.ok()) note(inserted, rows);
}

Task<> Transactional::cleanUp() {
  Command command("SREM", pending(), me.identity().token);
  co_await me.send(ServerId::store, Site(), std::move(command), "rollback");
}

Workloads workloads() {
  return workloadsOf<UserTable>({
      {"users-per-id", "insert or update a user, under a lock for that user", makeProgram<PerId>,
       true},
      {"users-global", "the same, under one lock for all users", makeProgram<Global>, true},
      {"users-late-commit", "insert in a transaction that commits after the unlock",
       makeProgram<UnlockThenCommit>, true},
      {"users-commit-first", "the same, but commit before the unlock",
       makeProgram<CommitThenUnlock>, true},
  });
}

}  // namespace locklab::users
