#pragma once

#include "base/language.hpp"
#include "code/workload.hpp"
#include "workloads/database.hpp"

namespace locklab::cache {

inline constexpr Parameter keyCount{
    "keys",
    translatable("Keys"),
    translatable("Rows in the database, which the requests are dealt out to"),
    1,
    100'000,
    1};
inline constexpr Parameter cachedCount{"cached",
                                       translatable("Cached"),
                                       translatable("Rows that are in the cache at the start"),
                                       0,
                                       100'000,
                                       1};
inline constexpr Parameter missingCount{
    "missing",
    translatable("Missing ids"),
    translatable("Ask for this many ids that have no row, in place of the rows"),
    0,
    1'000'000,
    0};
inline constexpr Parameter entryLife{
    "ttl-ms", translatable("TTL, ms"), translatable("A cache entry's time to live"), 4, 86'400'000,
    250};
inline constexpr Parameter requestGap{"pause-ms",
                                      translatable("Pause, ms"),
                                      translatable("A worker's pause before each request"),
                                      0,
                                      86'400'000,
                                      100};
inline constexpr Parameter bitCount{
    "bits", translatable("Bits"), translatable("The size of the Bloom filter"), 1, 8'000'000, 32};
inline constexpr Parameter hashCount{"hashes",
                                     translatable("Hashes"),
                                     translatable("Bits that the Bloom filter sets for each id"),
                                     1,
                                     16,
                                     2};

inline constexpr Fact hit{"cache-hit", translatable("answers for id {id} from the cache"), true};
inline constexpr Fact miss{"cache-miss", translatable("gets nothing from the cache for id {id}"),
                           true};
inline constexpr Fact rebuilt{"cache-rebuilt",
                              translatable("checks again, and finds the entry rebuilt")};
inline constexpr Fact ageing{"cache-ageing",
                             translatable("sees that the entry has just {n} ms left")};
inline constexpr Fact shed{"cache-shed", translatable("answers with a default")};
inline constexpr Fact stopped{"filter-stopped",
                              translatable("finds bit {n} clear: id {id} cannot exist"), true};
inline constexpr Fact passed{"filter-passed",
                             translatable("finds every bit of id {id} set: it may exist")};
inline constexpr Fact bitSet{"filter-bit"};

/// Reads rows through a cache on the lock's server.
class Reader : public DatabaseClient {
 public:
  using DatabaseClient::DatabaseClient;

  Task<> setUp() override;
  std::vector<Site> outerParts() override;
  std::vector<Site> innerParts() override;

 protected:
  virtual Task<> lookUp() = 0;
  virtual Task<> onMiss() = 0;
  /// From the database into the cache.
  virtual Task<> load() = 0;
  virtual Task<> put(std::string row) = 0;

  /// `load`, for another row than that of this request.
  Task<> loadRow(int row);
  Millis pause() const override { return Millis{parameter(requestGap)}; }
  std::string entry() const { return key("cache", id); }
  /// From 0 to `most`, spread by the id and not by chance, so that a run can be repeated.
  Millis jitter(Millis most) const;

  // The Bloom filter.
  Task<> fillFilter();
  std::int64_t bitOf(int hash) const;

  const Millis ttl{parameter(entryLife)};
  const std::string filter = key("filter");
  const std::string warm = key("warm");
};

/// The run began with entries in the cache, and was over before any request met the end of one.
bool endedBeforeAnyExpiry(const Settings& settings, const FactCounts& factCounts);

Workloads workloads();

}  // namespace locklab::cache
