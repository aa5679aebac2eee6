#include "step/objections.hpp"

#include <fmt/format.h>

namespace locklab {
namespace {

std::string textOf(Objection objection, const Move& move, const Scene& scene) {
  const WorkerView& view = scene[move.worker];
  switch (objection) {
    case Objection::none:
      break;
    case Objection::hasEnded:
      return view.activity() == Activity::crashed ? "has crashed" : "has finished";
    case Objection::hasArrived:
      return "has already arrived";
    case Objection::hasNotArrived:
      return "has not arrived";
    case Objection::isStalled:
      return "is stalled";
    case Objection::isNotStalled:
      return "is not stalled";
    case Objection::isNotAtWork:
      return "is not at work";
    case Objection::hasNoSuchTask:
      return "has no such task";
    case Objection::sleeps:
      return fmt::format(
          "sleeps until {} ms",
          wholeMillis(view.wakesAt(move.task.value_or(TaskId::main)).value_or(scene.now)).count());
    case Objection::lingers:
      return "is done, and its watchdog sleeps";
    case Objection::waitsForMutex:
      return fmt::format("waits for the mutex that {} holds", nameOf(scene.blockerOf(move.worker)));
    case Objection::waitsForSignal:
      return "is blocked, and waits for a signal";
    case Objection::sendsNoRequest:
      return "is not about to send a request to a server of the lock";
    case Objection::expectsNoReply:
      return "is not about to get a reply from a server of the lock";
  }
  return {};
}

/// Without the worker's name.
std::string objectionForWorker(const Move& move, const Scene& scene) {
  if (indexOf(move.worker) < 0 || indexOf(move.worker) >= std::ssize(scene.workers)) {
    return fmt::format("is not among this run's {}", counted(std::ssize(scene.workers), "worker"));
  }
  if (move.isServerFault()) return {};
  if (move.kind == MoveKind::deliver)
    return scene.inTransit.oldestHeldUpOf(move.worker) != nullptr
               ? ""
               : "has no request that is held up";
  const WorkerStatus& status = scene[move.worker].status;
  Objection objection = objectionTo(move, status, scene.mutexIsHeldFor(move.worker));
  if (objection == Objection::none && move.sendsCommand() && move.isFault()) {
    const auto server = status.tasks[indexOf(move.task.value_or(status.frontTask()))].sendsTo;
    if (server && !scene.conditions.reaches(move.worker, *server))
      objection =
          move.kind == MoveKind::holdUp ? Objection::sendsNoRequest : Objection::expectsNoReply;
  }
  return textOf(objection, move, scene);
}

std::string objectionForLab(const Move& move, const Scene& scene) {
  for (const WorkerId worker : scene.workerIds()) {
    if (scene.isReady(worker)) {
      return nameOf(worker) + " is ready to run, and commands take no time: step or stall it first";
    }
    if (move.kind == MoveKind::end &&
        holdsUpEnd(scene[worker].status, scene.mutexIsHeldFor(worker)))
      return nameOf(worker) + " is stalled";
  }
  if (move.kind == MoveKind::end && !scene.inTransit.heldUp.empty())
    return "a request that is held up has yet to be delivered";
  const auto timer = scene.nextTimer();
  if (move.kind == MoveKind::end)
    return timer && !scene.onlyBackgroundRemains() ? "a timer has yet to run" : "";
  if (move.duration.count() == 0) return scene.nextStop() ? "" : "no timer is set";
  if (!timer || scene.now + move.duration <= *timer) return {};
  return fmt::format("the next timer is due in {} ms", wholeMillis(*timer - scene.now).count());
}

}  // namespace

std::string objectionTo(const Move& move, const Scene& scene) {
  if (scene.over) return "the run is over";
  if (move.target() == Target::run) {
    return objectionForLab(move, scene);
  }
  const bool namesWorker = !move.isServerFault() || move.worker != WorkerId::nobody;
  const std::string objection = namesWorker ? objectionForWorker(move, scene) : "";
  if (!objection.empty()) return nameOf(move.worker) + " " + objection;
  return move.isServerFault() ? scene.conditions.objectionTo(move) : "";
}

}  // namespace locklab
