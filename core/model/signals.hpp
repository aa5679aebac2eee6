#pragma once

#include <map>
#include <set>
#include <vector>

#include "model/worker_status.hpp"

namespace locklab {

/// What is between the workers and the servers: who is blocked in a pop, what is on its way to
/// whom, and which requests are held up. Every mode derives it from events. It holds no times, as
/// it is part of the checker's states.
struct Signals {
  struct Item {
    WorkerId worker = WorkerId::nobody;
    TaskId task = TaskId::main;
    Phase phase = Phase::acquire;
    Exchange exchange;
    bool operator==(const Item&) const = default;
  };

  std::vector<Item> pops;  ///< In order of blocking.
  /// Messages, and the answers to pops that were blocked. By worker, and then in order of sending.
  std::vector<Item> inbound;
  std::vector<Item> heldUp;  ///< Likewise.

  // For no-missed-wake-up, which only a release that no expiry, crash or fault has followed can
  // break.
  bool followsReleases = false;     ///< False for good after a crash or a fault of the servers.
  std::vector<WorkerId> releasing;  ///< Those whose release has changed a key, and goes on.
  std::set<std::string> released;   ///< The locks whose releases have.

  void apply(const Event& event);

  // Each is null where there is none.
  const Item* popOf(WorkerId worker, TaskId task) const;
  const Item* answerFor(WorkerId worker, TaskId task) const;
  const Item* nextMessageFor(WorkerId worker) const;
  const Item* oldestHeldUpOf(WorkerId worker) const;
  std::size_t messagesFor(WorkerId worker) const;

  bool operator==(const Signals&) const = default;
};

/// Finds the locks that nobody uses but workers who wait for a signal.
class IdleWaiters {
 public:
  void add(WorkerId worker, const WorkerStatus& status);
  /// Each such lock, with the first who waits for it.
  std::map<std::string, WorkerId> byLock() const;

 private:
  std::map<std::string, WorkerId> firsts_;  ///< Nobody, where anyone does more than wait.
};

}  // namespace locklab
