#include "code/workload.hpp"

#include <fmt/format.h>

#include <map>

#include "base/errors.hpp"
#include "workloads/skew.hpp"

namespace locklab {

std::vector<const Parameter*> Workload::parameters() const {
  std::vector<const Parameter*> all = family.parameters;
  all.insert(all.end(), version.ownParameters.begin(), version.ownParameters.end());
  return all;
}

int Workload::roleOf(const Settings& settings, WorkerId worker) const {
  return indexOf(worker) % idCount(settings);
}

int Workload::idOf(const Settings& settings, int role, int round) const {
  return (round * settings.workers + role) % idCount(settings) + 1;
}

void requireLockIsTaken(const Workload& workload) {
  if (workload.version.usesLock) return;
  throw InputError(
      translated("the workload {} takes no lock, so this lock would never run; choose a workload "
                 "that takes one, such as counter",
                 workload.name()));
}

Layout layoutOf(const Settings& settings) {
  const LockTraits traits =
      settings.workload->version.usesLock ? settings.lock->traits : LockTraits{};
  const bool addsReplica = traits.needsReplica && settings.topology == Topology::single;
  return {traits.servers, addsReplica ? Topology::replica : settings.topology,
          settings.persistence};
}

void checkLayout(const Settings& settings) {
  const Layout layout = layoutOf(settings);
  const char* topology = nameIn(topologyNames, layout.topology);
  if (layout.topology != Topology::single && layout.persistence != Persistence::none) {
    throw InputError(translated(
        "persistence is for servers with no replica, and this run's topology is {}", topology));
  }
  if (layout.isManaged() && layout.lockServers > 1) {
    throw InputError(translated("{} takes independent servers, not the topology {}",
                                settings.lock->name, topology));
  }
}

Millis skewOf(const Settings& settings) {
  const bool ofWorkload = std::ranges::count(settings.workload->parameters(), &skew) > 0;
  const bool applies =
      ofWorkload ? settings.lock->program != nullptr : settings.parameters.contains(&skew);
  return applies && settings.workload->version.usesLock ? Millis{settings[skew]} : Millis{};
}

bool hostsDiffer(const Settings& settings) {
  return settings.lock->traits.usesHost || skewOf(settings) > Millis{};
}

WorkerIdentity identityOf(const Settings& settings, WorkerId worker, std::string token,
                          std::string keyPrefix) {
  const int host = settings.hostOf(worker);
  const int gaps = std::max(1, std::min(settings.hosts, settings.workers) - 1);
  return {worker,
          host,
          std::move(token),
          std::move(keyPrefix),
          settings.workload->roleOf(settings, worker),
          skewOf(settings) * std::min(host, gaps) / gaps};
}

std::string_view lockOfIdIn(const Settings& settings, std::string_view key) {
  const std::string& stem = settings.workload->family.lockStem;
  const std::size_t start = stem.empty() ? std::string_view::npos : key.find(stem);
  if (start == std::string_view::npos) return {};
  key.remove_prefix(start);
  key = key.substr(0, key.find_first_not_of("0123456789", stem.size()));
  return key.size() > stem.size() ? key : std::string_view{};
}

bool mayBeLockKey(const Settings& settings, std::string_view key, std::string_view keyPrefix) {
  if (!settings.workload->version.usesLock) return false;
  const bool prefixed = key.starts_with(keyPrefix);
  if (prefixed) key.remove_prefix(keyPrefix.size());
  if (settings.lock->isBuiltIn())
    return prefixed && (key == lockKeyName || key == lockOfIdIn(settings, key));
  return std::ranges::none_of(settings.workload->family.dataKeys,
                              [&](const std::string& start) { return key.starts_with(start); });
}

std::string codeNameOf(const Settings& settings) {
  const Workload& workload = *settings.workload;
  // A family's plain version goes without saying.
  if (workload.name() == workload.family.name && workload.version.usesLock)
    return settings.lock->name;
  return workload.name() + (workload.version.usesLock ? " + " + settings.lock->name : "");
}

std::vector<Picture::Row> rowsById(const FactCounts::Line& line, std::string_view noun) {
  using Shade = Picture::Shade;
  std::map<int, std::vector<Picture::Tile>> tiles;
  for (const FactCounts::Mark& mark : line.first) {
    tiles[mark.id].push_back(
        {nameOf(mark.worker), mark.amount > 1 ? Shade::wrong : Shade::filled, mark.worker});
  }
  std::vector<Picture::Row> rows;
  rows.reserve(tiles.size());
  for (auto& [id, ofId] : tiles) rows.push_back({fmt::format("{} {}", noun, id), std::move(ofId)});
  // Where not all fit, those that went wrong are the ones to see.
  std::ranges::stable_partition(
      rows, [&](const Picture::Row& row) { return rows.size() > 6 && row.tiles.size() > 1; });
  return rows;
}

}  // namespace locklab
