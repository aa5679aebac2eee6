#pragma once

#include <absl/container/flat_hash_map.h>
#include <absl/container/node_hash_map.h>

#include <optional>

#include "check/zone.hpp"

namespace locklab {

enum class ZoneId : std::uint32_t { noTimers = 0, last = 0xFFFFFFFF };

/// Numbers the zones that a search meets, and remembers what each operation makes of each.
class ZoneTable {
 public:
  using Outcomes = std::vector<std::pair<TimerSet, ZoneId>>;

  ZoneTable() { numberOf({}); }

  const Zone& operator[](ZoneId id) const { return *zones_[static_cast<std::size_t>(id)]; }
  bool includes(ZoneId outer, ZoneId inner) const {
    return outer == inner || (*this)[outer].includes((*this)[inner]);
  }

  ZoneId hullOf(ZoneId one, ZoneId other) {
    const auto [entry, isNew] = hulls_.try_emplace({one, other});
    if (isNew) entry->second = numberOf((*this)[one].hullWith((*this)[other]));
    return entry->second;
  }

  ZoneId withTimers(ZoneId id, const TimerSources& sources) {
    const auto [entry, isNew] = changed_.try_emplace({id, sources});
    if (isNew) entry->second = numberOf((*this)[id].withTimers(sources));
    return entry->second;
  }

  const Outcomes& outcomesOf(ZoneId id, const Delay& delay) {
    const auto [entry, isNew] = delayed_.try_emplace({id, delay});
    if (!isNew) return entry->second;
    for (auto& [fired, zone] : (*this)[id].outcomesOf(delay))
      entry->second.emplace_back(fired, numberOf(std::move(zone)));
    return entry->second;
  }

  /// With every moment from now until just before a timer runs out.
  ZoneId stretched(ZoneId id) {
    const auto index = static_cast<std::size_t>(id);
    if (!stretched_[index]) {
      Zone zone = (*this)[id];
      zone.apply({.timers = timerBit(zone.timerCount()) - 1, .least = {}});
      const ZoneId result = numberOf(std::move(zone));
      stretched_[index] = result;
    }
    return stretched_[index].value_or(id);
  }

  std::size_t growthBytes() const { return 2 * changed_.capacity() * sizeof(*changed_.begin()); }

 private:
  ZoneId numberOf(Zone zone) {
    const auto [entry, isNew] =
        ids_.try_emplace(std::move(zone), static_cast<ZoneId>(zones_.size()));
    if (isNew) {
      zones_.push_back(&entry->first);
      stretched_.emplace_back();
    }
    return entry->second;
  }

  absl::node_hash_map<Zone, ZoneId> ids_;
  std::vector<const Zone*> zones_;
  std::vector<std::optional<ZoneId>> stretched_;
  absl::flat_hash_map<std::pair<ZoneId, TimerSources>, ZoneId> changed_;
  absl::node_hash_map<std::pair<ZoneId, Delay>, Outcomes> delayed_;
  absl::flat_hash_map<std::pair<ZoneId, ZoneId>, ZoneId> hulls_;
};

}  // namespace locklab
