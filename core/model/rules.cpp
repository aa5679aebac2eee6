#include "model/rules.hpp"

namespace locklab {
namespace {

Objection unless(bool fine, Objection objection) {
  return fine ? Objection::none : objection;
}

Objection objectionToStep(const Move& move, const WorkerStatus& worker, bool mutexIsHeld) {
  if (worker.stalled) return Objection::isStalled;
  const std::size_t index = indexOf(move.task.value_or(worker.frontTask()));
  if (index >= worker.tasks.size()) return Objection::hasNoSuchTask;
  const TaskStatus& task = worker.tasks[index];
  switch (task.activity) {
    case Activity::absent:
      return Objection::none;
    case Activity::sleeping:
      return Objection::sleeps;
    case Activity::blocked:
      return Objection::waitsForSignal;
    case Activity::lingering:
      return Objection::lingers;
    case Activity::finished:
    case Activity::crashed:
      return Objection::hasNoSuchTask;
    case Activity::wantsMutex:
      if (mutexIsHeld) return Objection::waitsForMutex;
      break;
    case Activity::ready:
      break;
  }
  const bool toLock = task.sendsTo && holdsLocks(*task.sendsTo);
  if (move.kind == MoveKind::holdUp)
    return unless(toLock && !task.receives, Objection::sendsNoRequest);
  return unless(move.kind == MoveKind::step || toLock, Objection::expectsNoReply);
}

}  // namespace

Objection objectionTo(const Move& move, const WorkerStatus& worker, bool mutexIsHeld) {
  if (worker.ended()) return Objection::hasEnded;
  if (move.sendsCommand()) return objectionToStep(move, worker, mutexIsHeld);
  if (move.kind == MoveKind::arrive) return unless(worker.isAbsent(), Objection::hasArrived);
  if (worker.isAbsent()) return Objection::hasNotArrived;
  if (move.kind == MoveKind::crash) return Objection::none;
  if (move.kind == MoveKind::resume) return unless(worker.stalled, Objection::isNotStalled);
  if (worker.stalled) return Objection::isStalled;
  return unless(move.kind != MoveKind::fail || worker.main().phase == Phase::work,
                Objection::isNotAtWork);
}

bool holdsUpClock(const WorkerStatus& worker, bool mutexIsHeld) {
  return !worker.isAbsent() &&
         objectionTo({MoveKind::step}, worker, mutexIsHeld) == Objection::none;
}

}  // namespace locklab
