#include "live/wake_up_watch.hpp"

#include <utility>

namespace locklab {
namespace {

Event missedBy(WorkerId waiter) {
  return {EventKind::probed,
          Probe{.when = Probe::When::whileWaiting, .admitted = true, .waiter = waiter}};
}

}  // namespace

std::optional<Event> WakeUpWatch::see(const Event& event, const IsFree& isFree) {
  signals_.apply(event);
  if (!signals_.followsReleases) suspicions_.clear();
  if (event.worker == WorkerId::nobody || !signals_.followsReleases) return std::nullopt;
  Waiter& worker = workers_[indexOf(event.worker)];
  worker.status.apply(event);
  // A pop's time runs from when it was sent.
  if (event.kind == EventKind::blocked && event.task == TaskId::main)
    worker.waitsUntil =
        event.find<Millis>() != nullptr ? worker.latest + event.as<Millis>() : Instant::max();
  worker.latest = event.at;

  std::optional<Event> missed;
  for (Suspicion& suspicion : std::exchange(suspicions_, {})) {
    if (!upholds(suspicion, event)) continue;
    if (suspicion.waiting.empty()) {
      missed = missedBy(suspicion.first);
    } else {
      suspicions_.push_back(std::move(suspicion));
    }
  }
  if (event.kind == EventKind::blocked || event.kind == EventKind::released)
    suspect(event.at, isFree);
  return missed;
}

bool WakeUpWatch::upholds(Suspicion& suspicion, const Event& event) {
  // A newcomer may take the lock, and with it a signal that was there.
  const bool arrives =
      event.kind == EventKind::began && event.as<LockName>().text == suspicion.lock;
  const bool waitEnds = event.kind == EventKind::received && event.task == TaskId::main &&
                        suspicion.waiting.erase(event.worker) > 0;
  const Reply reply = waitEnds && event.exchange() != nullptr ? event.exchange()->reply : Reply{};
  if (!arrives && reply.isNil()) {
    suspicion.anyTimedOut = suspicion.anyTimedOut || waitEnds;
    return true;
  }
  inDoubt_ = inDoubt_ || suspicion.anyTimedOut || reply.failed();
  return false;
}

void WakeUpWatch::suspect(Instant now, const IsFree& isFree) {
  if (signals_.released.empty()) return;
  const auto everyone = firstWorkers(static_cast<int>(workers_.size()));
  IdleWaiters idle;
  for (const WorkerId worker : everyone) idle.add(worker, workers_[indexOf(worker)].status);
  for (const auto& [lock, first] : idle.byLock()) {
    if (!signals_.released.contains(lock) ||
        std::ranges::count(suspicions_, lock, &Suspicion::lock) > 0)
      continue;
    Suspicion suspicion{lock, first};
    bool allStillWait = true;
    for (const WorkerId worker : everyone) {
      if (workers_[indexOf(worker)].status.lockInUse != lock) continue;
      suspicion.waiting.insert(worker);
      allStillWait = allStillWait && workers_[indexOf(worker)].waitsUntil > now;
    }
    if (allStillWait && isFree(lock)) suspicions_.push_back(std::move(suspicion));
  }
}

std::optional<Event> WakeUpWatch::atStandstill() const {
  if (suspicions_.empty()) return std::nullopt;
  return missedBy(suspicions_.front().first);
}

}  // namespace locklab
