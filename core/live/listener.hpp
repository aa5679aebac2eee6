#pragma once

#include <deque>

#include "live/live_servers.hpp"
#include "redis/subscribers.hpp"

namespace locklab {

/// The connections on which one Live worker waits: its subscriptions, and its blocking pops, which
/// really block. No monitor takes them for the worker's.
class Listener {
 public:
  Listener(const LiveServers& servers, WorkerId worker) : servers_(&servers), worker_(worker) {}

  // These four are for inside the gate. A connection that fails gives silence.
  Reply subscribe(const Exchange& exchange, Channel channel);
  void startPop(TaskId task, const Exchange& exchange, Channel channel);
  /// Takes in what has come. With `all`, that is everything which the servers have sent so far.
  void collect(bool all);
  /// Ends a pop that still waits, in such a way that nothing which it has just taken is lost.
  void stopPop(TaskId task);

  void dropSubscriptions(ServerId server) { subscribers_.erase(server); }
  bool isPopping(TaskId task) const { return pops_.contains(task); }
  bool isIdle() const { return pops_.empty() && subscribers_.empty() && messages_.empty(); }
  /// Whether there is anything for that task: the answer if it is popping, and else a message.
  bool hasSignalFor(TaskId task) const;
  /// The same thing itself. A pop that has no answer yet is given up, with silence for an answer.
  std::shared_ptr<Exchange> take(TaskId task);
  /// Returns early if anything comes in.
  void awaitInput(Instant time) const;

 private:
  struct Pop {
    Exchange exchange;
    Channel channel = Channel::none;
    std::unique_ptr<Connection> connection;  ///< Null once `exchange` has its reply.
    Reply clientId;
  };
  struct Line {
    Line(const Endpoint& endpoint, Channel to, int ofProcess)
        : subscriber(endpoint), channel(to), generation(ofProcess) {}

    Subscriber subscriber;
    Channel channel;
    int generation;
  };

  void collect(Pop& pop, bool all);
  bool collect(ServerId server, Line& line, bool all);

  const LiveServers* servers_;
  WorkerId worker_;
  std::map<ServerId, std::unique_ptr<Line>> subscribers_;
  std::map<TaskId, Pop> pops_;
  std::deque<Exchange> messages_;
};

}  // namespace locklab
