#pragma once

#include <algorithm>

#include "model/worker_status.hpp"

// Which moves of the workers and the clock are enabled, for Step and Check alike. Those on the
// servers are for Conditions to say.
namespace locklab {

enum class Objection : std::uint8_t {
  none,
  hasEnded,
  hasArrived,
  hasNotArrived,
  isStalled,
  isNotStalled,
  isNotAtWork,
  hasNoSuchTask,
  sleeps,
  lingers,
  waitsForMutex,
  waitsForSignal,
  expectsNoReply,
  sendsNoRequest,
};

/// For a move whose target is the worker, but for a delivery, which is for Signals to allow.
/// `mutexIsHeld` is of the worker's host.
Objection objectionTo(const Move& move, const WorkerStatus& worker, bool mutexIsHeld);

/// Commands take no time, so the clock stands still while a worker has arrived and can run.
bool holdsUpClock(const WorkerStatus& worker, bool mutexIsHeld);

/// Such tasks would run for ever, so the run may end although they have timers.
template <class Statuses>
bool onlyBackgroundRemains(Statuses&& workers) {
  const auto lingers = [](const WorkerStatus& worker) {
    return worker.lingers() && !worker.stalled;
  };
  return std::ranges::any_of(workers, lingers) &&
         std::ranges::all_of(workers, [&](const WorkerStatus& worker) {
           return lingers(worker) || worker.ended() || worker.isAbsent() || worker.waitsForEver();
         });
}

/// Whether a worker keeps the run from ending. Timers do too.
inline bool holdsUpEnd(const WorkerStatus& worker, bool mutexIsHeld) {
  return worker.stalled || holdsUpClock(worker, mutexIsHeld);
}

}  // namespace locklab
