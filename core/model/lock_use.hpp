#pragma once

#include <map>

#include "model/worker_status.hpp"

namespace locklab {

/// Which locks are being acquired, held or released.
struct LockUse {
  std::map<std::string, int, std::less<>> users;  ///< How many, by lock; never 0.
  bool anyoneCrashed = false;

  void add(const WorkerStatus& worker) {
    if (!worker.lockInUse.empty()) ++users[worker.lockInUse];
  }

  /// Follows a worker's event, given its status before that.
  void apply(const Event& event, const WorkerStatus& before) {
    anyoneCrashed = anyoneCrashed || event.kind == EventKind::crashed;
    if (event.kind != EventKind::began && event.kind != EventKind::released) return;
    if (const auto used = users.find(before.lockInUse); used != users.end() && --used->second == 0)
      users.erase(used);
    if (const auto* lock = event.find<LockName>();
        lock != nullptr && event.kind == EventKind::began)
      ++users[lock->text];
  }
};

}  // namespace locklab
