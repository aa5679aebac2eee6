#include "workloads/stale.hpp"

#include <fmt/format.h>

#include "workloads/cache.hpp"
#include "workloads/shown/double_delete.hpp"
#include "workloads/shown/stale.hpp"

namespace locklab::stale {

namespace {

enum Role : std::uint8_t { writer, reader, third };

/// A writes, C is `Third`, and the others read.
template <class Writer, class Third = Reader>
std::unique_ptr<Program> byRole(Worker& me) {
  constexpr std::array makers{makeProgram<Writer>, makeProgram<Reader>, makeProgram<Third>};
  return makers.at(me.identity().role)(me);
}

class CachedRow : public Workload {
 public:
  explicit CachedRow(const WorkloadVersion& which)
      : Workload({.name = "stale",
                  .invariants = {"no-stale-entry"},
                  .parameters = {&cache::cachedCount},
                  .facts = {&served, &absent, &fetched, &filled, &updated, &dropped, &enqueued,
                            &owed, &dequeued, &entryIs, &rowIs, &leftBehind, &stillQueued},
                  .gauge = {"Cached", "in the cache", "in the database", "≠"}},
                 which) {}

  int roleOf(const Settings& /*settings*/, WorkerId worker) const override {
    return indexOf(worker) > third ? int{reader} : indexOf(worker);
  }

  Reading read(const Settings& /*settings*/, const FactCounts& factCounts) const override {
    const std::int64_t cached = factCounts.latest(filled, dropped, entryIs).amount;
    const std::int64_t stored = factCounts.latest(updated, rowIs).amount;
    return {cached, stored, cached != 0 && cached != stored};
  }

  std::string remarkOn(const Settings& settings, const FactCounts& factCounts) const override {
    const Reading reading = read(settings, factCounts);
    return fmt::format("{}the database has {}", reading.value == 0 ? "no entry; " : "",
                       reading.bound);
  }

  std::string account(const Settings& settings, const FactCounts& factCounts) const override {
    const Reading reading = read(settings, factCounts);
    return fmt::format("The database has version {}, and the cache {}.{}", reading.bound,
                       reading.value == 0 ? "no entry" : fmt::format("version {}", reading.value),
                       owedIn(factCounts) > 0 ? " A delete is still in the queue." : "");
  }

  std::vector<Measure> measure(const Settings& settings,
                               const FactCounts& factCounts) const override {
    const Reading reading = read(settings, factCounts);
    return {{"cache-version", reading.value},
            {"database-version", reading.bound},
            {"queued", owedIn(factCounts)}};
  }

  Picture draw(const Settings& settings, const FactCounts& factCounts) const override {
    using Shade = Picture::Shade;
    const Reading reading = read(settings, factCounts);
    Picture::Tile entry{fmt::format("v{}", reading.value),
                        reading.wrong ? Shade::wrong : Shade::filled,
                        factCounts[filled].last.worker};
    if (reading.value == 0) entry = {"", Shade::empty};
    Picture picture{
        "One row, twice",
        {{"database",
          {{fmt::format("v{}", reading.bound), Shade::filled, factCounts[updated].last.worker}}},
         {"cache", {entry}}},
        reading.wrong ? "The cache is behind the database." : ""};
    if (factCounts[enqueued].count > 0) {
      picture.rows.push_back({"queue"});
      picture.rows.back().tiles.resize(
          std::min<std::int64_t>(owedIn(factCounts), FactCounts::mostKept), {"DEL"});
    }
    return picture;
  }

 private:
  static std::int64_t owedIn(const FactCounts& factCounts) {
    return std::max<std::int64_t>(0, factCounts[enqueued].count - factCounts[dequeued].count);
  }
};

}  // namespace

Task<> RowUser::setUp() {
  co_await db("SET", row, 1);
  note(rowIs, 1);
  if (parameter(cache::cachedCount) == 0) co_return;
  co_await redis("SET", entry, 1);
  note(entryIs, 1);
}

Task<> RowUser::audit() {
  const Reply stored = co_await db("GET", row);
  const Reply cached = co_await redis("GET", entry);
  const Reply deletes = co_await db("LLEN", queue);
  note(rowIs, stored);
  note(entryIs, cached);
  id = static_cast<int>(stored.number());
  if (cached.ok()) note(deletes.ok() ? stillQueued : leftBehind, cached);
}

bool RowUser::deleted(const Reply& reply) {
  const bool ran = reply.kind == Reply::Kind::integer;
  if (ran) note(dropped);
  return ran;
}

Workloads workloads() {
  return workloadsOf<CachedRow>({
      {"stale-delete-first", "A deletes the cache entry and then updates the row; others read",
       byRole<DeleteFirst>},
      {"stale-update-first", "A updates the row and then deletes the entry", byRole<UpdateFirst>},
      {"stale-queue", "the same, and C retries a failed delete from a queue",
       byRole<Queuing, Courier>},
      {"stale-double-delete",
       "A deletes the entry, updates the row, waits, and deletes again",
       byRole<DoubleDelete>,
       false,
       {&secondDelay}},
  });
}

}  // namespace locklab::stale
