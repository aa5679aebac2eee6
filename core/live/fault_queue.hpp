#pragma once

#include <condition_variable>
#include <deque>
#include <future>
#include <mutex>
#include <utility>

#include "model/point.hpp"

namespace locklab {

/// Takes faults of the servers from any thread to the one that runs a Live run.
class FaultQueue {
 public:
  struct Order {
    Fault fault;
    std::promise<void> done;
  };

  /// The future is ready once it has struck or been turned down.
  std::future<void> order(Fault fault) {
    const std::lock_guard lock(mutex_);
    Order& placed = orders_.emplace_back(Order{std::move(fault)});
    changed_.notify_one();
    return placed.done.get_future();
  }

  /// Ends the present wait, or else the next.
  void wake() {
    const std::lock_guard lock(mutex_);
    woken_ = true;
    changed_.notify_one();
  }

  std::deque<Order> takeWithin(Instant patience) {
    std::unique_lock lock(mutex_);
    changed_.wait_for(lock, patience, [&] { return woken_ || !orders_.empty(); });
    woken_ = false;
    return std::exchange(orders_, {});
  }

 private:
  std::mutex mutex_;
  std::condition_variable changed_;
  std::deque<Order> orders_;
  bool woken_ = false;
};

}  // namespace locklab
