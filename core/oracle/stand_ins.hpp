#pragma once

#include <deque>

#include "oracle/server_state.hpp"
#include "redis/signal_commands.hpp"
#include "redis/subscribers.hpp"

namespace locklab {

/// Connections that hold a state's subscriptions on a real server, for the length of one question.
class StandIns {
 public:
  void subscribe(const Endpoint& endpoint, const std::vector<Subscription>& subscriptions) {
    for (const Subscription& each : subscriptions) of(endpoint, each.worker).ask(each.command);
  }

  Subscriber& of(const Endpoint& endpoint, WorkerId worker) {
    if (std::ranges::count(workers_, worker) == 0) workers_.push_back(worker);
    if (pool_.size() < workers_.size()) pool_.emplace_back(endpoint);
    return pool_[std::ranges::find(workers_, worker) - workers_.begin()];
  }

  /// Ends the subscriptions, which must be all that they have, and gives what they were sent.
  std::vector<Message> finish(const std::vector<Subscription>& subscriptions) {
    std::vector<Message> messages;
    for (std::size_t index = 0; index < workers_.size(); ++index) {
      // A confirmation comes after every earlier message.
      for (const Subscription& each : subscriptions) {
        if (each.worker == workers_[index]) pool_[index].ask(undoing(each.command));
      }
      for (Reply& reply : pool_[index].takeArrived())
        messages.push_back({workers_[index], std::move(reply)});
    }
    workers_.clear();
    return messages;
  }

 private:
  std::deque<Subscriber> pool_;
  std::vector<WorkerId> workers_;  ///< For whom the first ones of the pool stand.
};

}  // namespace locklab
