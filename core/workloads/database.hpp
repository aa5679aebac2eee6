#pragma once

#include "base/language.hpp"
#include "code/program.hpp"

namespace locklab::cache {

inline constexpr Parameter capacity{
    "capacity",
    translatable("Capacity"),
    translatable("Queries that the database runs at once; more must wait"),
    1,
    1000,
    2};

/// The amount of these is the load: the queries that the database is running or that wait.
inline constexpr Fact queried{"db-queried",
                              translatable("queries the database, whose load is now {n}")};
inline constexpr Fact queued{"db-queued", translatable("must wait for a free slot")};
inline constexpr Fact answered{"db-answered", translatable("gets row {id} from the database")};
inline constexpr Fact noRow{"db-no-row",
                            translatable("hears from the database that there is no row {id}")};
inline constexpr Fact busy{"db-busy", translatable("finds the database busy")};

/// A client of a slow database, which is played on the store's server. A query takes `work-ms` in
/// one of `capacity` slots, first come, first served.
class DatabaseClient : public Program {
 public:
  using Program::Program;

 protected:
  /// Makes rows 1 to `count`.
  Task<> fillTable(int count);
  /// Row `id`, or nil if there is none.
  Task<Reply> query(Here here = Here::current()) { return ask(true, here); }
  /// The same, but an error in place of a wait for a slot.
  Task<Reply> queryIfFree(Here here = Here::current()) { return ask(false, here); }

 private:
  Task<Reply> ask(bool waits, Here here);
  Command onSlots(std::string_view step) const;
};

}  // namespace locklab::cache
