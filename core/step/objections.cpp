#include "step/objections.hpp"

#include "base/language.hpp"

namespace locklab {
namespace {

std::string textOf(Objection objection, const Move& move, const Scene& scene) {
  const WorkerView& view = scene[move.worker];
  const std::string who = nameOf(move.worker);
  switch (objection) {
    case Objection::none:
      break;
    case Objection::hasEnded:
      return view.activity() == Activity::crashed ? translated("{} has crashed", who)
                                                  : translated("{} has finished", who);
    case Objection::hasArrived:
      return translated("{} has already arrived", who);
    case Objection::hasNotArrived:
      return translated("{} has not arrived", who);
    case Objection::isStalled:
      return translated("{} is stalled", who);
    case Objection::isNotStalled:
      return translated("{} is not stalled", who);
    case Objection::isNotAtWork:
      return translated("{} is not at work", who);
    case Objection::hasNoSuchTask:
      return translated("{} has no such task", who);
    case Objection::sleeps:
      return translated(
          "{} sleeps until {} ms", who,
          wholeMillis(view.wakesAt(move.task.value_or(TaskId::main)).value_or(scene.now)).count());
    case Objection::lingers:
      return translated("{} is done, and its watchdog sleeps", who);
    case Objection::waitsForMutex:
      return translated("{} waits for the mutex that {} holds", who,
                        nameOf(scene.blockerOf(move.worker)));
    case Objection::waitsForSignal:
      return translated("{} is blocked, and waits for a signal", who);
    case Objection::sendsNoRequest:
      return translated("{} is not about to send a request to a server of the lock", who);
    case Objection::expectsNoReply:
      return translated("{} is not about to get a reply from a server of the lock", who);
  }
  return {};
}

std::string objectionForWorker(const Move& move, const Scene& scene) {
  if (indexOf(move.worker) < 0 || indexOf(move.worker) >= std::ssize(scene.workers)) {
    return translatedPlural("{1} is not among this run's {0} worker",
                            "{1} is not among this run's {0} workers", std::ssize(scene.workers),
                            nameOf(move.worker));
  }
  if (move.isServerFault()) return {};
  if (move.kind == MoveKind::deliver)
    return scene.inTransit.oldestHeldUpOf(move.worker) != nullptr
               ? ""
               : translated("{} has no request that is held up", nameOf(move.worker));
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
      return translated("{} is ready to run, and commands take no time: step or stall it first",
                        nameOf(worker));
    }
    if (move.kind == MoveKind::end &&
        holdsUpEnd(scene[worker].status, scene.mutexIsHeldFor(worker)))
      return translated("{} is stalled", nameOf(worker));
  }
  if (move.kind == MoveKind::end && !scene.inTransit.heldUp.empty())
    return translated("a request that is held up has yet to be delivered");
  const auto timer = scene.nextTimer();
  if (move.kind == MoveKind::end)
    return timer && !scene.onlyBackgroundRemains() ? translated("a timer has yet to run") : "";
  if (move.duration.count() == 0) return scene.nextStop() ? "" : translated("no timer is set");
  if (!timer || scene.now + move.duration <= *timer) return {};
  return translated("the next timer is due in {} ms", wholeMillis(*timer - scene.now).count());
}

}  // namespace

std::string objectionTo(const Move& move, const Scene& scene) {
  if (scene.over) return translated("the run is over");
  if (move.target() == Target::run) {
    return objectionForLab(move, scene);
  }
  const bool namesWorker = !move.isServerFault() || move.worker != WorkerId::nobody;
  std::string objection = namesWorker ? objectionForWorker(move, scene) : "";
  if (!objection.empty()) return objection;
  return move.isServerFault() ? scene.conditions.objectionTo(move) : "";
}

}  // namespace locklab
