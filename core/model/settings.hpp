#pragma once

#include <map>
#include <memory>
#include <vector>

#include "model/point.hpp"

namespace locklab {

struct LockKind;
class Workload;

/// A setting that belongs to some workloads only.
struct Parameter {
  std::string_view name;
  std::string_view title;
  std::string_view meaning;
  int least = 0;
  int most = 0;
  int usual = 0;
};

/// When the caller releases.
enum class Unlock : std::uint8_t {
  finally,    ///< Whenever it won the lock.
  afterWork,  ///< The same, but an error in the work skips it.
  always,     ///< Even when it never won.
};

/// What the lock's servers write to disk.
enum class Persistence : std::uint8_t { none, rdb, aof };

/// Their maxmemory-policy.
enum class Eviction : std::uint8_t { noeviction, volatileLru, allkeysLru };
inline constexpr std::array evictionNames{"noeviction", "volatile-lru", "allkeys-lru"};

/// What stands for server 1.
enum class Topology : std::uint8_t { single, replica, sentinel, cluster };

/// Whether all of a run's keys share a hash tag, and so a Cluster's slot.
enum class HashTag : std::uint8_t { no, yes };

// In the order of their enums.
inline constexpr std::array unlockNames{"finally", "after-work", "always"};
inline constexpr std::array persistenceNames{"none", "rdb", "aof"};
inline constexpr std::array topologyNames{"single", "replica", "sentinel", "cluster"};
inline constexpr std::array hashTagNames{"no", "yes"};

template <class Enum, std::size_t Count>
const char* nameIn(const std::array<const char*, Count>& names, Enum value) {
  return names.at(static_cast<std::size_t>(value));
}

struct Settings {
  std::shared_ptr<const LockKind> lock;
  const Workload* workload = nullptr;
  int workers = 3;
  int hosts = 2;
  int permits = 1;  ///< How many may be inside at once: more than 1 for a semaphore.
  int rounds = 1;
  int increments = 1;
  int redos = 0;  ///< How often in a round a worker whose write was refused starts again.
  Millis lease{250};
  Millis work{100};
  Millis retry{100};
  Millis wait{400};
  Unlock unlock = Unlock::finally;

  Topology topology = Topology::single;
  Persistence persistence = Persistence::none;
  Eviction eviction = Eviction::noeviction;
  HashTag hashTag = HashTag::no;

  std::vector<Fault> faults;
  // Random faults: the chance, in percent, before each command.
  double stallRate = 0;
  double crashRate = 0;
  double errorRate = 0;
  Millis stall{300};

  std::map<const Parameter*, int> parameters;  ///< Those that were given.

  int operator[](const Parameter& parameter) const {
    const auto given = parameters.find(&parameter);
    return given == parameters.end() ? parameter.usual : given->second;
  }
  int hostOf(WorkerId worker) const { return indexOf(worker) % hosts; }
};

inline Settings withoutFaults(Settings settings) {
  settings.faults.clear();
  settings.stallRate = settings.crashRate = settings.errorRate = 0;
  return settings;
}

}  // namespace locklab
