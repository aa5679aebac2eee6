#pragma once

#include <mutex>
#include <set>

#include "model/ids.hpp"
#include "redis/server.hpp"

namespace locklab {

/// Where a Live run takes place: two servers of the lab's own, or one that belongs to someone else.
/// On the latter the run keeps to keys under a prefix of its own, and removes them.
class LiveServers {
 public:
  LiveServers(const ServerProgram& program, std::optional<Endpoint> borrowed);
  LiveServers(const LiveServers&) = delete;
  LiveServers& operator=(const LiveServers&) = delete;
  ~LiveServers();

  /// A channel is one distinct server.
  std::size_t channelCount() const { return borrowed_ ? 1 : serverCount; }
  std::size_t channelOf(ServerId server) const { return borrowed_ ? 0 : indexOf(server); }
  const Endpoint& adminEndpoint(std::size_t channel) const;
  /// One connection to each channel, with a worker's rights.
  std::vector<Connection> connect() const;
  const std::string& keyPrefix() const { return keyPrefix_; }

  /// Call before sending a command, so that its keys are known even if the reply is lost.
  void noteKeysOf(const Command& command);
  /// Removes the lock server's keys that have a TTL, as waiting would. True if others remain.
  bool runOutTimers();
  /// Removes every key of the run.
  void clear();

 private:
  std::optional<Endpoint> borrowed_;
  std::array<std::unique_ptr<Server>, serverCount> own_;
  std::string keyPrefix_;
  std::mutex keysMutex_;
  std::set<std::string, std::less<>> keys_;
};

}  // namespace locklab
