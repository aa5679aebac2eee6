#include "workloads/cache.hpp"

#include <cmath>
#include <numbers>

#include "base/sentences.hpp"
#include "workloads/shown/cache.hpp"
#include "workloads/shown/refresh.hpp"

namespace locklab::cache {

namespace {

struct FalsePositives {
  double measured = 0;
  double byFormula = 0;
};

/// Of the requests for ids that have no row, the share that the filter let through.
FalsePositives falsePositivesOf(const Settings& settings, const FactCounts& factCounts) {
  const double hashes = settings[hashCount];
  const std::int64_t asked = factCounts[passed].count + factCounts[stopped].count;
  const bool any = settings[missingCount] > 0 && asked > 0;
  return {any ? static_cast<double>(factCounts[passed].count) / static_cast<double>(asked) : 0,
          std::pow(1 - std::exp(-hashes * settings[keyCount] / settings[bitCount]), hashes)};
}

/// A is the timer. Its role comes after those of the readers, which are one for each id.
std::unique_ptr<Program> timerOrReader(Worker& me) {
  const bool isTimer = me.identity().role == me.settings().workload->idCount(me.settings());
  return isTimer ? makeProgram<Refresher>(me) : makeProgram<NoExpiry>(me);
}

class CachedReads : public Workload {
 public:
  explicit CachedReads(const WorkloadVersion& which)
      : Workload(
            {.name = "cache",
             .invariants = {"no-overload"},
             .parameters = {&keyCount, &cachedCount, &missingCount, &capacity, &entryLife,
                            &requestGap},
             .facts = {&queried, &queued, &answered, &noRow, &busy, &hit, &miss, &rebuilt, &ageing,
                       &shed, &stopped, &passed, &bitSet},
             .gauge = {translatable("Load"), translatable("load"), translatable("capacity"), ">"},
             .lockStem = "lock:cache:",
             .dataKeys = {"cache:", "filter", "warm"}},
            which) {}

  int idCount(const Settings& settings) const override {
    return settings[missingCount] > 0 ? settings[missingCount] : settings[keyCount];
  }
  int roleOf(const Settings& settings, WorkerId worker) const override {
    const bool isTimer = version.make == timerOrReader && indexOf(worker) == 0;
    return isTimer ? idCount(settings) : Workload::roleOf(settings, worker);
  }
  int idOf(const Settings& settings, int role, int round) const override {
    return Workload::idOf(settings, role, round) +
           (settings[missingCount] > 0 ? settings[keyCount] : 0);
  }

  bool dependsOnTime(const Settings& /*settings*/) const override { return true; }

  Reading read(const Settings& settings, const FactCounts& factCounts) const override {
    const std::int64_t load = factCounts.latest(queried, answered, noRow, busy).amount;
    return {load, settings[capacity], load > settings[capacity]};
  }

  std::string remarkOn(const Settings& settings, const FactCounts& factCounts) const override {
    return translated("peak {}, capacity {}", grouped(factCounts[queried].most),
                      grouped(settings[capacity]));
  }

  std::string account(const Settings& settings, const FactCounts& factCounts) const override {
    Names answers{translatedPlural("{} hit", "{} hits", factCounts[hit].count),
                  translatedPlural("{} miss", "{} misses", factCounts[miss].count)};
    if (factCounts[shed].count > 0)
      answers.push_back(
          translatedPlural("{} default answer", "{} default answers", factCounts[shed].count));
    return joinedSentences(
        {translated("The database got {}, at most {} at once, with a capacity of {}.",
                    translatedPlural("{} query", "{} queries", factCounts[queried].count),
                    grouped(factCounts[queried].most), grouped(settings[capacity])),
         translated("The cache had {}.", listed(answers)),
         hasFilter() ? filterRemark(settings, factCounts) : ""});
  }

  std::vector<Measure> measure(const Settings& settings,
                               const FactCounts& factCounts) const override {
    std::vector<Measure> measures{{translatable("peak-load"), factCounts[queried].most},
                                  {translatable("queries"), factCounts[queried].count},
                                  {translatable("hits"), factCounts[hit].count},
                                  {translatable("misses"), factCounts[miss].count},
                                  {translatable("defaults"), factCounts[shed].count}};
    if (!hasFilter()) return measures;
    const FalsePositives rate = falsePositivesOf(settings, factCounts);
    measures.insert(measures.end(),
                    {{translatable("filtered"), factCounts[stopped].count},
                     Measure::percent(translatable("false-positive-percent"), rate.measured),
                     Measure::percent(translatable("formula-percent"), rate.byFormula)});
    return measures;
  }

  Picture draw(const Settings& settings, const FactCounts& factCounts) const override {
    if (!hasFilter()) return {.caption = translated("Database load over time"), .withPlot = true};
    constexpr int mostBits = 1024;
    Picture::Row bits;
    bits.tiles.resize(std::min(settings[bitCount], mostBits), {"0", Picture::Shade::empty});
    for (const FactCounts::Mark& bit : factCounts[bitSet].first) {
      if (bit.amount < std::ssize(bits.tiles)) bits.tiles[bit.amount] = {"1"};
    }
    return {settings[bitCount] > mostBits
                ? translated("The filter's first {} bits", grouped(mostBits))
                : translated("The filter's bits"),
            {bits},
            filterRemark(settings, factCounts)};
  }

 private:
  bool hasFilter() const { return std::ranges::count(version.ownParameters, &bitCount) > 0; }

  static std::string filterRemark(const Settings& settings, const FactCounts& factCounts) {
    const FalsePositives rate = falsePositivesOf(settings, factCounts);
    const std::int64_t asked = factCounts[passed].count + factCounts[stopped].count;
    if (settings[missingCount] == 0 || asked == 0)
      return translated("False positives: none measured; the formula gives {:.1f}%.",
                        100 * rate.byFormula);
    return translated("False positives: {} of {}, or {:.1f}%; the formula gives {:.1f}%.",
                      grouped(factCounts[passed].count), grouped(asked), 100 * rate.measured,
                      100 * rate.byFormula);
  }
};

}  // namespace

Task<> Reader::setUp() {
  co_await fillTable(parameter(keyCount));
  for (id = 1; id <= std::min(parameter(keyCount), parameter(cachedCount)); ++id) {
    co_await put("row" + std::to_string(id));
  }
}

std::vector<Site> Reader::outerParts() {
  return {serve().origin(), lookUp().origin(), onMiss().origin()};
}

std::vector<Site> Reader::innerParts() {
  return {work().origin(), load().origin(), put({}).origin()};
}

Task<> Reader::loadRow(int row) {
  const int own = std::exchange(id, row);
  try {
    co_await load();
  } catch (const WorkError&) {
    id = own;
    throw;
  }
  id = own;
}

// Multiples of the golden ratio spread evenly, however few or many there are.
Millis Reader::jitter(Millis most) const {
  const double share = std::fmod(id * std::numbers::phi, 1.0);
  return Millis{std::llround(share * static_cast<double>(most.count()))};
}

// The finalizer of SplitMix64: neighbouring ids must give unrelated bits, as the formula assumes.
std::int64_t Reader::bitOf(int hash) const {
  std::uint64_t mixed =
      (static_cast<std::uint64_t>(id) * hashCount.most + hash + 1) * 0x9E3779B97F4A7C15U;
  mixed = (mixed ^ (mixed >> 30U)) * 0xBF58476D1CE4E5B9U;
  mixed = (mixed ^ (mixed >> 27U)) * 0x94D049BB133111EBU;
  return static_cast<std::int64_t>((mixed ^ (mixed >> 31U)) % parameter(bitCount));
}

Task<> Reader::fillFilter() {
  constexpr std::size_t batch = 4000;
  Names words;
  for (id = 1; id <= parameter(keyCount); ++id) {
    if (words.empty()) words = {"BITFIELD", filter};
    for (int hash = 0; hash < parameter(hashCount); ++hash) {
      words.insert(words.end(), {"SET", "u1", std::to_string(bitOf(hash)), "1"});
    }
    if (words.size() < batch && id < parameter(keyCount)) continue;
    Command command = Command::fromWords(std::exchange(words, {}));
    co_await me.send(ServerId::lock, Site(), std::move(command));
  }
  // The picture shows the bits as Redis has them.
  const Reply head = co_await redis("GETRANGE", filter, 0, 127);
  for (std::size_t bit = 0; bit < 8 * head.text.size(); ++bit) {
    if ((static_cast<unsigned char>(head.text[bit / 8]) & (0x80U >> (bit % 8))) != 0) {
      note(bitSet, static_cast<std::int64_t>(bit));
    }
  }
}

bool endedBeforeAnyExpiry(const Settings& settings, const FactCounts& factCounts) {
  const WorkloadFamily& family = settings.workload->family;
  const bool expires = std::ranges::count(family.parameters, &entryLife) > 0 &&
                       settings.workload->version.make != timerOrReader;
  return expires && settings[cachedCount] > 0 && settings[missingCount] == 0 &&
         factCounts[miss].count + factCounts[ageing].count == 0;
}

Workloads workloads() {
  return workloadsOf<CachedReads>({
      {"cache-plain", translatable("a cache before a slow database; whoever misses asks it"),
       makeProgram<Plain>},
      {"cache-lock", translatable("rebuild under a lock, with a double check"), makeProgram<Locked>,
       true},
      {"cache-ahead", translatable("cache-lock, and refresh in the second half of the TTL"),
       makeProgram<Ahead>, true},
      {"cache-timer", translatable("entries never expire, and A refreshes them on a timer"),
       timerOrReader},
      {"cache-jitter", translatable("TTLs from one to two times the given one"),
       makeProgram<Jittered>},
      {"cache-warm", translatable("load every row before the first request is served"),
       makeProgram<WarmedUp>, true},
      {"cache-misses",
       translatable("cache a null value for a missing row, for a quarter of the TTL"),
       makeProgram<MissCached>},
      {"cache-bloom",
       translatable("ask a Bloom filter first"),
       makeProgram<Bloom>,
       false,
       {&bitCount, &hashCount}},
      {"cache-shed", translatable("answer with a default when the database is full"),
       makeProgram<Shedding>},
  });
}

}  // namespace locklab::cache
