#pragma once

#include <span>
#include <vector>

#include "model/event.hpp"

namespace locklab {

constexpr std::size_t mostInvariants = 16;

/// What one invariant may keep for itself from one event to the next.
using InvariantMemory = std::array<std::int64_t, 2>;

/// All that the invariants know of the past. It holds no times and no history, because it is part
/// of every state that the checker stores.
struct JudgeState {
  /// A worker in its critical section.
  struct Holder {
    std::string lock;
    WorkerId worker = WorkerId::nobody;
    bool operator==(const Holder&) const = default;
  };
  /// A member of a key, which a worker's acquire wrote.
  struct Hold {
    ServerId server = ServerId::lock;
    std::string key;
    std::string member;
    WorkerId worker = WorkerId::nobody;
    bool operator==(const Hold&) const = default;
  };
  /// A HoldLoss that is a mis-delete unless the taker's attempt succeeds.
  struct PendingLoss {
    WorkerId taker = WorkerId::nobody;
    WorkerId owner = WorkerId::nobody;
    bool operator==(const PendingLoss&) const = default;
  };

  std::vector<Holder> inside;  ///< In order of entry.
  std::vector<Hold> holds;     ///< Of acquires that succeeded, in order of server and key.
  std::vector<Hold> attempts;  ///< Of acquires that have not, or not yet.
  /// Written over, and theirs only if that attempt succeeds: a failed INCR takes nothing.
  std::vector<Hold> rewrites;
  std::vector<PendingLoss> pendingLosses;
  std::vector<WorkerId> mutexHolders;  ///< By host; may be shorter than the number of hosts.
  std::array<InvariantMemory, mostInvariants> memories{};

  void apply(const Event& event);

  std::span<const Hold> holdsOn(ServerId server, std::string_view key) const;
  /// Among `holds` and `attempts`.
  std::vector<Hold> writtenBy(WorkerId worker) const;
  /// Where several share the key, the first that has won.
  WorkerId ownerOf(std::string_view key, ServerId server) const;
  /// Of the key that an event is about.
  WorkerId ownerOf(const Event& event) const {
    return ownerOf(event.key().name, event.keyServer());
  }
  /// Of any key or mutex.
  WorkerId anyOwner() const;
  WorkerId mutexHolder(int host) const;
  /// One of the workers that hold a mutex, if any does.
  WorkerId anyMutexHolder() const;

  bool operator==(const JudgeState&) const = default;
};

}  // namespace locklab
