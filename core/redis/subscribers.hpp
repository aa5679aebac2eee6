#pragma once

#include "model/ids.hpp"
#include "redis/connection.hpp"

namespace locklab {

/// A connection that subscribes. It keeps the messages that come while it waits for a reply.
class Subscriber {
 public:
  explicit Subscriber(const Endpoint& endpoint) : connection_(endpoint) {}
  Subscriber(const Subscriber&) = delete;
  Subscriber& operator=(const Subscriber&) = delete;
  /// Once it has gone, no PUBLISH counts it.
  ~Subscriber();

  /// A SUBSCRIBE or UNSUBSCRIBE of one channel, in any of their forms. Throws LabError.
  Reply ask(const Command& command);
  /// Those that have come in.
  std::vector<Reply> takeArrived();
  /// Those of every PUBLISH that the server has answered.
  std::vector<Reply> takeAll();
  int descriptor() const { return connection_.descriptor(); }

 private:
  Reply exchange(const Command& command);
  void keep(Reply message);

  Connection connection_;
  std::vector<Reply> messages_;
};

/// What a server has sent to a worker that has subscribed.
struct Message {
  WorkerId worker = WorkerId::nobody;
  Reply reply;
};

}  // namespace locklab
