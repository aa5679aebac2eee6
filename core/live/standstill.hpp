#pragma once

#include <algorithm>
#include <atomic>
#include <map>
#include <mutex>

#include "model/ids.hpp"

namespace locklab {

/// Tells when workers that wait for a signal with no time limit will never get one: nobody else is
/// at work, and since then each of them has asked its servers and found nothing on its way.
class Standstill {
 public:
  /// `atWork` does not count a worker while it is here.
  explicit Standstill(std::atomic<int>& atWork) : atWork_(&atWork) {}

  void enter(WorkerId worker) {
    const std::lock_guard lock(mutex_);
    if (foundNothing_.try_emplace(worker, false).second) --*atWork_;
  }
  void leave(WorkerId worker) {
    const std::lock_guard lock(mutex_);
    if (foundNothing_.erase(worker) == 0) return;
    ++*atWork_;
    ++departures_;
    for (auto& [other, found] : foundNothing_) found = false;
  }

  /// `findsNothing` asks the worker's servers.
  template <class Look>
  bool isReached(WorkerId worker, const Look& findsNothing) {
    std::unique_lock lock(mutex_);
    if (*atWork_ > 0) return false;
    const std::int64_t departures = departures_;
    lock.unlock();
    if (!findsNothing()) return false;
    lock.lock();
    foundNothing_.at(worker) = departures == departures_;
    return std::ranges::all_of(foundNothing_, [](const auto& entry) { return entry.second; });
  }

 private:
  std::atomic<int>* atWork_;
  std::mutex mutex_;
  std::map<WorkerId, bool> foundNothing_;
  std::int64_t departures_ = 0;
};

}  // namespace locklab
