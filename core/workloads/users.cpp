#include "workloads/users.hpp"

#include <fmt/format.h>

#include "workloads/shown/users.hpp"

namespace locklab::users {

namespace {

class UserTable : public Workload {
 public:
  explicit UserTable(const WorkloadVersion& which)
      : Workload({.name = "users",
                  .invariants = {"one-row-a-user"},
                  .parameters = {&userCount},
                  .facts = {&absent, &present, &inserted, &updated},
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

Workloads workloads() {
  return workloadsOf<UserTable>({
      {"users-per-id", "insert or update a user, under a lock for that user", makeProgram<PerId>,
       true},
      {"users-global", "the same, under one lock for all users", makeProgram<Global>, true},
  });
}

}  // namespace locklab::users
