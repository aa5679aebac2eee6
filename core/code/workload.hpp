#pragma once

#include <memory>
#include <vector>

#include "code/program.hpp"
#include "model/conditions.hpp"
#include "model/fact_counts.hpp"
#include "model/picture.hpp"

namespace locklab {

/// One way of doing a workload's job.
struct WorkloadVersion {
  std::string name;
  std::string summary;
  std::unique_ptr<Program> (*make)(Worker&) = nullptr;
  bool usesLock = false;
  std::vector<const Parameter*> ownParameters;
  bool keepsLock = false;  ///< It leaves the lock for its lease to end, on purpose.
};

template <class Version>
std::unique_ptr<Program> makeProgram(Worker& me) {
  return std::make_unique<Version>(me);
}

/// What the versions of one job share.
struct WorkloadFamily {
  std::string name;
  Names invariants;  ///< Beside those of the lock.
  std::vector<const Parameter*> parameters;
  std::vector<const Fact*> facts;
  Gauge gauge;
  std::string lockStem;    ///< With an id after it, the name of that id's lock.
  Names dataKeys;          ///< How the names begin of what it keeps on the lock's server.
  bool triesOnce = false;  ///< It never waits for the lock.
  bool countsUp = false;   ///< `increments` and `redos` apply, and its store checks fences.
};

/// What workers do, with or without a lock. It is all that the drivers and the views know of it.
class Workload {
 public:
  Workload(WorkloadFamily ofFamily, WorkloadVersion inVersion)
      : family(std::move(ofFamily)), version(std::move(inVersion)) {}
  Workload(const Workload&) = delete;
  Workload& operator=(const Workload&) = delete;
  virtual ~Workload() = default;

  const std::string& name() const { return version.name; }
  std::vector<const Parameter*> parameters() const;
  std::unique_ptr<Program> programFor(Worker& me) const { return version.make(me); }
  std::string lockNameFor(int id) const { return family.lockStem + std::to_string(id); }

  /// How many different users, buyers or keys the requests are dealt out to.
  virtual int idCount(const Settings& /*settings*/) const { return 1; }
  /// Workers of one role run the very same code, which lets the checker swap them.
  virtual int roleOf(const Settings& settings, WorkerId worker) const;
  virtual int idOf(const Settings& settings, int role, int round) const;

  /// Whether its replies depend on the very moment of each command.
  virtual bool dependsOnTime(const Settings& /*settings*/) const { return false; }

  virtual Reading read(const Settings& settings, const FactCounts& factCounts) const = 0;
  /// What stands beside the reading: "of 3 acknowledged".
  virtual std::string remarkOn(const Settings& settings, const FactCounts& factCounts) const = 0;
  /// How the data stands, in a sentence or two.
  virtual std::string account(const Settings& settings, const FactCounts& factCounts) const = 0;
  virtual std::vector<Measure> measure(const Settings& settings,
                                       const FactCounts& factCounts) const = 0;
  /// With no caption, the gauge is all that there is to see.
  virtual Picture draw(const Settings& /*settings*/, const FactCounts& /*factCounts*/) const {
    return {};
  }

  const WorkloadFamily family;
  const WorkloadVersion version;
};

using Workloads = std::vector<std::unique_ptr<const Workload>>;

template <class Family>
Workloads workloadsOf(const std::vector<WorkloadVersion>& versions) {
  Workloads all;
  for (const WorkloadVersion& version : versions) all.push_back(std::make_unique<Family>(version));
  return all;
}

/// How many times a request's work is repeated.
inline int incrementsOf(const Settings& settings) {
  return settings.workload->family.countsUp ? settings.increments : 1;
}

/// For a lock that the user has chosen. Throws InputError if the workload would never run it.
void requireLockIsTaken(const Workload& workload);

Layout layoutOf(const Settings& settings);
/// Throws InputError if the lock, the topology and the persistence do not go together.
void checkLayout(const Settings& settings);

/// How far apart the clocks are that the workers' locks read. They are spread evenly over the
/// hosts. A workload that has `skew-ms` as its own setting shows its clocks only to code that asks
/// for them, and to a program, which has no other.
Millis skewOf(const Settings& settings);
/// Whether it matters to a worker's lock which host it is on.
bool hostsDiffer(const Settings& settings);

WorkerIdentity identityOf(const Settings& settings, WorkerId worker, std::string token,
                          std::string keyPrefix = {});

/// The name of the workload's lock that is part of a key's name, as "lock:user:7" is of
/// "app:lock:user:7:owner". Empty for a key that names no id, and so may be of any of its locks.
std::string_view lockOfIdIn(const Settings& settings, std::string_view key);

/// Whether a key on a server of the lock can be the lock's. A built-in lock keeps to the names that
/// it is given, and a lock file may use any but the workload's.
bool mayBeLockKey(const Settings& settings, std::string_view key, std::string_view keyPrefix = {});

/// Keys that make the lab's models work, such as the database's slots. Views leave them out.
constexpr std::string_view machineryStem = "lab:";

/// "lua-release", "tickets-lua" or "users-global + ttl": the code that a run is of.
std::string codeNameOf(const Settings& settings);

/// A row of tiles for each id that has a mark, those past its first being wrong.
std::vector<Picture::Row> rowsById(const FactCounts::Line& line, std::string_view noun);

}  // namespace locklab
