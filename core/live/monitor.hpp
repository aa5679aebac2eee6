#pragma once

#include <deque>
#include <map>
#include <optional>

#include "model/ids.hpp"
#include "redis/connection.hpp"
#include "redis/monitor_line.hpp"

namespace locklab {

/// A keyspace notification: "del", "expired", "new" and so on.
struct KeyNotice {
  std::string key;
  std::string what;
};

/// One command of a worker, as the server reports having run it.
struct Observation {
  WorkerId worker = WorkerId::nobody;
  std::string verb;
  /// Those inside a script. Where there are notices, also a plain command itself, and those that an
  /// EXEC ran.
  Names commands;
  std::vector<KeyNotice> notices;
};

/// Learns from MONITOR the order in which one server ran the workers' commands.
/// Everyone else's commands are dropped as they are read.
class Monitor {
 public:
  /// Someone else's server is only asked whether keys of the run exist. Notices are for the lab's
  /// own.
  enum class Manner : std::uint8_t {
    guest,
    own,
    ownWithNotices,
    ownWithBlockingPops,  ///< With notices, which also tell what blocking pops have taken.
  };

  Monitor(const Endpoint& endpoint, std::string_view keyPrefix, Manner manner);

  /// What the server said to MONITOR, if it refused.
  const std::string& refusal() const { return refusal_; }
  /// Makes a connection known as a worker's. Its address would not do: a proxy may be between.
  void introduce(WorkerId worker, Connection& connection) const;
  /// Adds the observations that have come in, without waiting for more.
  void collect(std::deque<Observation>& observations);
  /// The same, but for every command that the server has run so far.
  void collectAll(std::deque<Observation>& observations);

 private:
  void drain(std::deque<Observation>& observations);
  void read(std::string_view text, std::deque<Observation>& observations);
  void readMarker(std::string_view client, std::string_view name);
  void assignNotices();
  void adoptBlockingPops();

  Connection feed_;
  Connection ticker_;
  const char* markerVerb_;  ///< A Cluster would redirect a command with a key.
  std::string marker_;
  std::int64_t ticksUnseen_ = 0;
  bool withNotices_;
  bool withBlockingPops_;
  std::string refusal_;
  std::map<std::string, WorkerId, std::less<>> clients_;
  std::optional<Observation> open_;  ///< More of its script may yet come.
  std::vector<KeyNotice> notices_;
  Observation strayPops_;  ///< They go with the next observation.
};

}  // namespace locklab
