#pragma once

#include <functional>

#include "live/listener.hpp"
#include "live/live_servers.hpp"

namespace locklab {

/// One worker's connections. It does what a client library does: it connects again after a
/// restart, asks a Sentinel for the primary, and follows a Cluster's MOVED and ASK.
class Router {
 public:
  /// Is told of each new connection, before any command goes over it.
  using Greeter = std::function<void(Channel, Connection&)>;

  struct Hop {
    Reply reply;
    Channel channel =
        Channel::none;        ///< Where it was answered, if on a connection that was greeted.
    bool redirected = false;  ///< Send it again, and it goes where the reply says.
  };
  static constexpr int mostHops = 5;

  /// Connects to every server. Throws LabError.
  Router(const LiveServers& servers, WorkerId worker, Greeter greeter = {});

  /// For a lock's server, from inside the gate. Throws LabError where no fault explains a failure.
  /// In a Cluster, a transaction that names no key before its MULTI goes to the node of
  /// `likelyKey`.
  Hop send(const Exchange& exchange, std::string_view likelyKey = {});
  /// The same, through any redirections.
  Reply ask(const Exchange& exchange);
  /// As a client does after a timeout.
  void disconnect(Channel channel);
  /// Sends a blocking pop, whose answer comes through the listener. False if the server is out of
  /// reach. From inside the gate.
  bool startPop(TaskId task, const Exchange& exchange);
  /// The same as `disconnect`, for the connection that this would go over.
  void hangUp(const Exchange& exchange);
  bool queuesOn(ServerId server) const { return queuing_.contains(server); }
  Listener& listener() { return listener_; }

 private:
  struct Line {
    Connection connection;
    int generation = 0;
  };

  /// What WATCH or MULTI has begun, and so must go on over one connection.
  struct Transaction {
    Channel channel = Channel::none;
    bool asked = false;  ///< Its node answers for the slot only after ASKING.
    bool queues = false;
  };

  Connection& connectionTo(Channel channel);
  /// None where a group cannot say.
  Channel channelToWaitOn(ServerId server, const std::string& key);
  Hop sendToGroup(const Command& command);
  Channel channelFor(const Command& command);
  void followTransaction(const Command& command, bool asked, Hop& hop);
  void locate(const std::string& key);
  bool isCluster() const { return servers_->conditions().layout.topology == Topology::cluster; }
  std::size_t nodeFor(const std::string& key);
  void readRedirection(const std::string& key, Hop& hop);

  const LiveServers* servers_;
  WorkerId worker_;
  Greeter greeter_;
  Listener listener_;
  std::set<ServerId> queuing_;  ///< Between a MULTI and the end of that.
  std::array<std::unique_ptr<Line>, channelCount> lines_;
  std::unique_ptr<Connection> sentinel_;
  std::map<std::string, std::size_t> homes_;  ///< By key; with Sentinel there is one for all.
  std::string lastKey_;
  std::optional<std::size_t> askedTo_;
  std::optional<Transaction> transaction_;
  Channel lastAnswered_ = Channel::none;
  std::size_t guesses_ = 0;
};

}  // namespace locklab
