#include "step/session.hpp"

#include "base/files.hpp"
#include "base/language.hpp"
#include "code/workload.hpp"
#include "step/objections.hpp"

namespace locklab {

Session::Session(Lab& lab, const Settings& settings)
    : settings_(settings),
      servers_(lab, settings),
      oracle_(lab, settings, Oracle::Role::guest),
      probe_(settings_, oracle_),
      watch_(settings_, probe_),
      engine_(settings_, *this, servers_, watch_),
      run_(settings, Mode::step) {
  watch_.lookUpKeysWith(std::bind_front(&RealServers::keysOfLock, &servers_));
  begin();
}

void Session::begin() {
  run_ = Run(settings_, Mode::step);
  workers_.clear();
  for (const WorkerId id : firstWorkers(settings_.workers)) {
    workers_.emplace_back(settings_, identityOf(settings_, id, nameOf(id)),
                          WorkerOptions{.marksPoised = true});
  }
  timerEnds_.assign(workers_.size(), {});
  for (Event& noted : setUp(engine_.soloContext())) run_.append(std::move(noted));
  const Event cause{.kind = EventKind::noted, .phase = Phase::work};
  for (Event& change : watch_.eventsOf(cause, servers_.readAll(), servers_, run_.scene.judgeState))
    run_.append(std::move(change));
  run_.setUpEnd = run_.events.size();
}

void Session::restart() {
  servers_.reset(settings_);
  begin();
}

Point Session::resolved(const Point& point) {
  if (point.ordinal != Point::last) return point;
  if (!shape_) {
    shape_.emplace(engine_.soloContext());
    restart();
  }
  return shape_->resolved(point);
}

void Session::goBack(std::size_t moveCount) {
  std::vector<PlayedMove> kept = std::move(run_.moves);
  kept.resize(std::min(moveCount, kept.size()));
  restart();
  for (const PlayedMove& played : kept) play(played.move, played.beat);
}

void Session::play(const Move& move, int beat) {
  if (const std::string objection = objectionTo(move, run_.scene); !objection.empty()) {
    throw InputError(translatedIn("a move", "cannot {}: {}", textOf(move), objection));
  }
  if (run_.moves.size() == mostMoves) {
    throw LabError(translated("the run reached the limit of {} moves", grouped(mostMoves)));
  }
  if (move.kind == MoveKind::advance) {
    advance(move.duration);
  } else if (move.kind == MoveKind::end) {
    engine_.end([&](WorkerId worker) { return status(worker).lingers(); });
  } else if (move.isServerFault()) {
    engine_.applyToServers(move);
  } else {
    engine_.applyToWorker(move);
  }
  engine_.probeAtRest(run_.scene.lockUse);
  if (!run_.scene.over) passOnSignals();
  run_.moves.push_back({move, run_.events.size(), beat});
  // A long run seldom comes back to a state.
  if (oracle_.bytes() > 4 * mebibyte) oracle_.forget();
}

void Session::passOnSignals() {
  const Scene& scene = run_.scene;
  std::set<WorkerId> addressees;
  for (const Signals::Item& signal : scene.inTransit.inbound) addressees.insert(signal.worker);
  for (const WorkerId worker : addressees) engine_.unblock(worker);
  if (scene.inTransit.released.empty()) return;
  IdleWaiters waiters;
  for (const WorkerId worker : scene.workerIds()) waiters.add(worker, status(worker));
  engine_.probeWhileWaiting(waiters);
}

void Session::advance(Millis duration) {
  const Millis now = servers_.clock();
  if (duration.count() == 0) duration = wholeMillis(run_.scene.nextStop().value_or(now)) - now;
  engine_.passTime(duration);
  for (const WorkerId worker : run_.scene.workerIds()) {
    if (run_.scene[worker].resumesAt == Instant{now + duration}) {
      engine_.applyToWorker({MoveKind::resume, worker});
    } else {
      engine_.wake(worker);
    }
  }
}

void Session::start(WorkerId worker) {
  Worker& own = workers_[indexOf(worker)];
  own.start(lifeOf(own), LabClock::epoch);
}

void Session::record(Event event) {
  event.at = servers_.clock();
  event.step = static_cast<int>(run_.moves.size()) + 1;
  run_.append(std::move(event));
}

bool Session::isDue(WorkerId worker, TaskId task) const {
  return run_.scene[worker].wakesAt(task).value_or(Instant::max()) <= servers_.clock();
}

void Session::startTimer(WorkerId worker, Millis duration) {
  timerEnds_[indexOf(worker)] = servers_.clock() + duration;
}

bool Session::stopTimer(WorkerId worker) {
  return servers_.clock() < timerEnds_[indexOf(worker)];
}

}  // namespace locklab
