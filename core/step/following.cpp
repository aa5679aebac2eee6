#include "step/following.hpp"

#include <algorithm>
#include <utility>

#include "base/language.hpp"
#include "code/workload.hpp"
#include "step/objections.hpp"

namespace locklab {
namespace {

/// Time cannot pass until every worker that is ready has run.
std::optional<Move> stepOfAnyReady(const Scene& scene) {
  for (const WorkerId worker : scene.workerIds()) {
    if (scene.isReady(worker)) return Move{MoveKind::step, worker};
  }
  return std::nullopt;
}

}  // namespace

void RunWatch::catchUp(const Run& run) {
  for (; seen_ < run.events.size(); ++seen_) {
    if (run.events[seen_].worker == worker_) watch_.see(run.events[seen_]);
  }
}

void RunWatch::startAt(const Run& run) {
  catchUp(run);
  watch_.startHere();
}

bool RunWatch::reached(const Run& run) {
  catchUp(run);
  const WorkerView& view = run.scene[worker_];
  return watch_.passed() ||
         (run.scene.isReady(worker_) && watch_.standsBefore(view.phase(), view.front().next.get()));
}

Following::Following(Directive directive, const Run& run)
    : directive_(std::move(directive)),
      watch_(directive_.move.worker, directive_.point),
      deadline_(run.scene.now + directive_.move.duration),
      seen_(run.events.size()) {
  if (directive_.kind == Directive::Kind::runUntil) watch_.startAt(run);
}

std::optional<Move> Following::next(const Run& run) {
  switch (directive_.kind) {
    case Directive::Kind::move:
      if (std::exchange(played_, true)) return std::nullopt;
      shortfall_ = objectionTo(directive_.move, run.scene);
      return shortfall_.empty() ? std::optional(directive_.move) : std::nullopt;
    case Directive::Kind::runUntil:
    case Directive::Kind::runToEnd:
      return nextForWorker(run);
    default:
      return nextWhileWaiting(run);
  }
}

std::optional<Move> Following::nextForWorker(const Run& run) {
  const Scene& scene = run.scene;
  const Move step{MoveKind::step, directive_.move.worker};
  if (scene.over || indexOf(step.worker) >= std::ssize(scene.workers)) {
    return fallShort(objectionTo(step, scene));
  }
  const WorkerView& view = scene[step.worker];
  const bool toPoint = directive_.kind == Directive::Kind::runUntil;
  const bool done = view.ended() || view.activity() == Activity::lingering;
  if (toPoint ? watch_.reached(run) : done) return std::nullopt;
  if (done) return fallShort(translated("{} ended without getting there", nameOf(step.worker)));
  // The point may lie between its arrival and its first command.
  if (toPoint && view.activity() == Activity::absent &&
      directive_.point.side == Point::Side::before &&
      (directive_.point.phase.value_or(Phase::acquire) == Phase::acquire ||
       !run.settings.workload->version.usesLock)) {
    return Move{MoveKind::arrive, step.worker};
  }
  if (isAllowed(step, scene)) return step;
  if (view.status.stalled && !view.resumesAt) return fallShort(objectionTo(step, scene));
  if (const auto other = stepOfAnyReady(scene)) return other;
  return scene.nextStop() && !scene.onlyBackgroundRemains() ? Move{MoveKind::advance}
                                                            : fallShort(objectionTo(step, scene));
}

std::optional<Move> Following::nextWhileWaiting(const Run& run) {
  const Scene& scene = run.scene;
  if (scene.over) return fallShort(translated("the run is over"));
  const auto timer = scene.nextStop();
  if (directive_.kind == Directive::Kind::wait) {
    if (scene.now >= deadline_) return std::nullopt;
    const bool timerFirst = timer && *timer <= deadline_;
    return stepOfAnyReady(scene).value_or(
        Move{.kind = MoveKind::advance,
             .duration = timerFirst ? Millis{} : wholeMillis(deadline_ - scene.now)});
  }
  for (; seen_ < run.events.size(); ++seen_) {
    const Event& event = run.events[seen_];
    if (event.kind == EventKind::keyExpired && holdsLocks(event.keyServer())) return std::nullopt;
  }
  if (scene.onlyBackgroundRemains()) return fallShort(translated("a watchdog keeps renewing it"));
  if (std::ranges::none_of(scene.keys, [&](const KeyView& key) {
        return key.deadline && !scene.conditions[key.server].down;
      })) {
    return fallShort(translated("no lock with a lease is held"));
  }
  return stepOfAnyReady(scene).value_or(Move{MoveKind::advance});
}

std::optional<Move> Following::fallShort(std::string why) {
  shortfall_ = std::move(why);
  return std::nullopt;
}

}  // namespace locklab
