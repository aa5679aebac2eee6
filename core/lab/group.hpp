#pragma once

#include <optional>
#include <vector>

#include "redis/keyspace.hpp"
#include "redis/server.hpp"

namespace locklab {

/// Servers that decide among themselves which is the primary, on the wall clock. Its methods are
/// for one thread, and throw LabError.
class Group {
 public:
  /// Long enough that a busy machine is seldom taken for a dead primary.
  static constexpr Millis deadAfter{1000};

  Group() = default;
  Group(const Group&) = delete;
  Group& operator=(const Group&) = delete;
  virtual ~Group() = default;

  const Server& operator[](std::size_t node) const { return *nodes_.at(node); }
  std::optional<std::size_t> nodeAtPort(std::int64_t port) const;
  static std::string nameOf(std::size_t node) { return "node " + std::to_string(node + 1); }

  /// A new one each time, as a Sentinel drops the clients of a server whose role it changes.
  Connection connect(std::size_t node) const {
    return Connection(nodes_.at(node)->adminEndpoint());
  }
  /// The nodes that hold data and are alive, and of those the ones that follow `primary`.
  std::vector<std::size_t> dataNodes() const;
  std::vector<std::size_t> replicasOf(std::size_t primary) const;
  /// Waits out a failover that is under way.
  std::size_t primaryOf(const std::string& key) const;
  /// Returns once its replicas have taken in all that it had sent them.
  void kill(std::size_t node);

  /// Each node as EventKind::nodeSeen tells of it, with where these keys live.
  std::vector<KeyState> survey(const Names& keys) const;

  // For a Cluster. Between the two, the key's slot is answered for with ASK.
  virtual void beginMigration(const std::string& /*key*/) {}
  virtual void finishMigration(const std::string& /*key*/) {}

 protected:
  void startNodes(const ServerProgram& program, const std::vector<ServerPlan>& plans);
  Server& server(std::size_t node) { return *nodes_.at(node); }
  /// None while there is no living one.
  virtual std::optional<std::size_t> findPrimaryOf(const std::string& key) const = 0;
  /// What a primary, or a node that holds no data, has to tell.
  virtual Names detailsOf(Connection& node, bool holdsData, const Names& keys) const = 0;

  const std::string password_ = randomHex(32);
  std::size_t dataNodeCount_ = 0;

 private:
  std::vector<std::unique_ptr<Server>> nodes_;
};

/// A primary and two replicas, and then three Sentinels.
std::unique_ptr<Group> startSentinelGroup(const ServerProgram& program);
constexpr std::size_t firstSentinel = 3;
/// What a client asks a Sentinel.
inline Command whereIsThePrimary() {
  return Command("SENTINEL", "GET-MASTER-ADDR-BY-NAME", "lab");
}

/// Three primaries, and then a replica of each.
std::unique_ptr<Group> startCluster(const ServerProgram& program);

constexpr std::size_t groupSize = 6;

}  // namespace locklab
