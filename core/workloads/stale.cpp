#include "workloads/stale.hpp"

#include <fmt/format.h>

#include "base/sentences.hpp"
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
                  .gauge = {translatable("Cached"), translatable("in the cache"),
                            translatable("in the database"), "≠"}},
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
    return reading.value == 0 ? translated("no entry; the database has {}", reading.bound)
                              : translated("the database has {}", reading.bound);
  }

  std::string account(const Settings& settings, const FactCounts& factCounts) const override {
    const Reading reading = read(settings, factCounts);
    return joinedSentences(
        {reading.value == 0
             ? translated("The database has version {}, and the cache no entry.", reading.bound)
             : translated("The database has version {}, and the cache version {}.", reading.bound,
                          reading.value),
         owedIn(factCounts) > 0 ? translated("A delete is still in the queue.") : ""});
  }

  std::vector<Measure> measure(const Settings& settings,
                               const FactCounts& factCounts) const override {
    const Reading reading = read(settings, factCounts);
    return {{translatable("cache-version"), reading.value},
            {translatable("database-version"), reading.bound},
            {translatable("queued"), owedIn(factCounts)}};
  }

  Picture draw(const Settings& settings, const FactCounts& factCounts) const override {
    using Shade = Picture::Shade;
    const Reading reading = read(settings, factCounts);
    Picture::Tile entry{fmt::format("v{}", reading.value),
                        reading.wrong ? Shade::wrong : Shade::filled,
                        factCounts[filled].last.worker};
    if (reading.value == 0) entry = {"", Shade::empty};
    Picture picture{
        translated("One row, twice"),
        {{translated("database"),
          {{fmt::format("v{}", reading.bound), Shade::filled, factCounts[updated].last.worker}}},
         {translated("cache"), {entry}}},
        reading.wrong ? translated("The cache is behind the database.") : ""};
    if (factCounts[enqueued].count > 0) {
      picture.rows.push_back({translated("queue")});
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
      {"stale-delete-first",
       translatable("A deletes the cache entry and then updates the row; others read"),
       byRole<DeleteFirst>},
      {"stale-update-first", translatable("A updates the row and then deletes the entry"),
       byRole<UpdateFirst>},
      {"stale-queue", translatable("the same, and C retries a failed delete from a queue"),
       byRole<Queuing, Courier>},
      {"stale-double-delete",
       translatable("A deletes the entry, updates the row, waits, and deletes again"),
       byRole<DoubleDelete>,
       false,
       {&secondDelay}},
  });
}

}  // namespace locklab::stale
