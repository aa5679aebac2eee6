#include "workloads/users.hpp"

#include "base/language.hpp"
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
                  .gauge = {translatable("Rows"), translatable("rows"), translatable("users"), ">"},
                  .lockStem = "lock:user:"},
                 which) {}

  int idCount(const Settings& settings) const override { return settings[userCount]; }

  Reading read(const Settings& /*settings*/, const FactCounts& factCounts) const override {
    const FactCounts::Line& rows = factCounts[inserted];
    return {rows.count, rows.ones, rows.most > 1};
  }

  std::string remarkOn(const Settings& /*settings*/, const FactCounts& factCounts) const override {
    return translatedPlural("for {} user", "for {} users", factCounts[inserted].ones);
  }

  std::string account(const Settings& /*settings*/, const FactCounts& factCounts) const override {
    return translated("The table has {} for {}, after {}.",
                      translatedPlural("{} row", "{} rows", factCounts[inserted].count),
                      translatedPlural("{} user", "{} users", factCounts[inserted].ones),
                      translatedPlural("{} update", "{} updates", factCounts[updated].count));
  }

  std::vector<Measure> measure(const Settings& /*settings*/,
                               const FactCounts& factCounts) const override {
    const FactCounts::Line& rows = factCounts[inserted];
    return {{translatable("rows"), rows.count},
            {translatable("duplicates"), rows.count - rows.ones},
            {translatable("updates"), factCounts[updated].count}};
  }

  Picture draw(const Settings& /*settings*/, const FactCounts& factCounts) const override {
    return {translated("The user table"), rowsById(factCounts[inserted], translated("user")),
            factCounts[inserted].count == 0
                ? translated("It has no rows yet.")
                : translated("A tile is a row, named for who inserted it.")};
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
      {"users-per-id", translatable("insert or update a user, under a lock for that user"),
       makeProgram<PerId>, true},
      {"users-global", translatable("the same, under one lock for all users"), makeProgram<Global>,
       true},
      {"users-late-commit", translatable("insert in a transaction that commits after the unlock"),
       makeProgram<UnlockThenCommit>, true},
      {"users-commit-first", translatable("the same, but commit before the unlock"),
       makeProgram<CommitThenUnlock>, true},
  });
}

}  // namespace locklab::users
