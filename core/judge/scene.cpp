#include "judge/scene.hpp"

#include <algorithm>

#include "code/lock.hpp"
#include "code/workload.hpp"

namespace locklab {

void Totals::add(const Event& event, Instant sinceAcquireBegan) {
  switch (event.kind) {
    case EventKind::entered:
      ++won;
      waited += sinceAcquireBegan;
      longestWait = std::max(longestWait, sinceAcquireBegan);
      break;
    case EventKind::gaveUp:
      ++gaveUp;
      break;
    case EventKind::refused:
      ++refused;
      break;
    case EventKind::failed:
      ++failed;
      break;
    case EventKind::crashed:
      ++crashed;
      break;
    case EventKind::finished:
      ++finished;
      lastFinish = event.at;
      break;
    case EventKind::slept:
    case EventKind::received:
      retries += event.phase == Phase::acquire ? 1 : 0;
      break;
    case EventKind::command:
      ++commands;
      workCommands += event.phase == Phase::work ? 1 : 0;
      break;
    case EventKind::noted:
      writes += event.fact()->endsRequest ? 1 : 0;
      break;
    default:
      break;
  }
}

std::optional<Instant> WorkerView::wakesAt(TaskId task) const {
  if (indexOf(task) >= tasks.size()) return std::nullopt;
  const Instant time = tasks[indexOf(task)].wakesAt;
  return status.tasks[indexOf(task)].waits() && time != Instant::max() ? std::optional(time)
                                                                       : std::nullopt;
}

Scene::Scene(const Settings& settings)
    : workers(settings.workers),
      conditions(layoutOf(settings)),
      judged_(judgedIn(settings)),
      hosts_(settings.hosts) {
  inTransit.followsReleases = judged_[indexOf(InvariantId::noMissedWakeUp)];
  if (settings.lock->traits.readsClock && settings.workload->version.usesLock)
    alarmDelay_ = settings.lease + Millis{1};
}

void Scene::apply(const Event& event, std::size_t index, std::vector<Violation>& found) {
  now = event.at;
  while (!alarms_.empty() && alarms_.front() <= now) alarms_.pop_front();
  if (alarmDelay_ && event.writesLock()) alarms_.push_back(now + *alarmDelay_);
  factCounts.apply(event);
  inTransit.apply(event);
  judgeEvent(judged_, judgeState, event, [&](InvariantId id, Breach breach) {
    ++breaches.at(indexOf(id));
    found.push_back({id, index, breach});
  });
  if (event.isAboutKey()) {
    applyToKeys(event);
  } else if (event.kind == EventKind::fault) {
    conditions.apply(event.as<Move>());
  } else if (event.kind == EventKind::nodeSeen) {
    nodes[event.as<Node>().number] = event.as<Node>().view;
  } else if (event.worker != WorkerId::nobody) {
    applyToWorker(event);
  }
  over = over || event.kind == EventKind::ended;
}

void Scene::applyToWorker(const Event& event) {
  WorkerView& worker = workers[indexOf(event.worker)];
  worker.totals.add(event, now - worker.beganAt);
  totals.add(event, now - worker.beganAt);
  totals.mostInside = std::max<std::int64_t>(totals.mostInside, std::ssize(judgeState.inside));
  lockUse.apply(event, worker.status);
  worker.status.apply(event);
  worker.tasks.resize(worker.status.tasks.size());
  const auto standAt = [&](TaskView place) {
    if (indexOf(event.task) < worker.tasks.size())
      worker.tasks[indexOf(event.task)] = std::move(place);
  };
  const auto* exchange = event.find<std::shared_ptr<const Exchange>>();
  switch (event.kind) {
    case EventKind::command:
      worker.last = *exchange;
      standAt({event.site});
      break;
    case EventKind::poised:
      standAt({event.site, exchange != nullptr ? *exchange : nullptr});
      break;
    case EventKind::slept:
    case EventKind::taskSlept:
      standAt({event.site, nullptr, now + event.as<Millis>()});
      break;
    case EventKind::blocked:
      standAt({event.site, nullptr,
               event.find<Millis>() != nullptr ? now + event.as<Millis>() : Instant::max()});
      break;
    case EventKind::received:
      if (exchange != nullptr) worker.last = *exchange;
      [[fallthrough]];
    case EventKind::unblocked:
    case EventKind::mutexLocked:
    case EventKind::lingers:
    case EventKind::awaitsMutex:
    case EventKind::finished:
      standAt({event.site});
      break;
    case EventKind::crashed:
      standAt({event.site});
      worker.inside = false;
      [[fallthrough]];
    case EventKind::resumed:
      worker.resumesAt.reset();
      break;
    case EventKind::stalled:
      if (event.as<Millis>() > Millis{}) worker.resumesAt = now + event.as<Millis>();
      break;
    case EventKind::began:
      worker.beganAt = now;
      worker.wonThisRound = false;
      break;
    case EventKind::entered:
      worker.inside = worker.wonThisRound = true;
      break;
    case EventKind::left:
      worker.inside = false;
      break;
    case EventKind::noted:
      if (!event.fact()->repeatsCommand) worker.lastNote = event;
      break;
    default:
      break;
  }
}

void Scene::applyToKeys(const Event& event) {
  const auto& change = event.as<KeyChange>();
  const auto [place, isNew] =
      keyPlaces_.try_emplace({change.server, change.key->name}, keys.size());
  if (isNew) keys.push_back({change.server});
  KeyView& key = keys[place->second];
  std::multiset<Instant>& deadlines = deadlines_.at(indexOf(change.server));
  if (key.deadline) deadlines.erase(deadlines.find(*key.deadline));
  if (event.removesKey()) {
    if (&key != &keys.back()) {
      key = std::move(keys.back());
      keyPlaces_.at({key.server, key.state->name}) = place->second;
    }
    keys.pop_back();
    keyPlaces_.erase(place);
    return;
  }
  const bool onlyTtl =
      event.kind == EventKind::keyChanged && key.state && key.state->items == change.key->items;
  if (!onlyTtl) key.writer = event.worker;
  key.state = change.key;
  key.deadline.reset();
  if (const auto ttl = change.key->ttl) deadlines.insert(key.deadline.emplace(now + *ttl));
}

const KeyView* Scene::keyOn(ServerId server, std::string_view name) const {
  const auto found = keyPlaces_.find({server, std::string(name)});
  return found == keyPlaces_.end() ? nullptr : &keys[found->second];
}

WorkerId Scene::blockerOf(WorkerId worker) const {
  if ((*this)[worker].activity() != Activity::wantsMutex) return WorkerId::nobody;
  return judgeState.mutexHolder(indexOf(worker) % hosts_);
}

bool Scene::isReady(WorkerId worker) const {
  return holdsUpClock((*this)[worker].status, mutexIsHeldFor(worker));
}

bool Scene::onlyBackgroundRemains() const {
  return locklab::onlyBackgroundRemains(workers | std::views::transform(&WorkerView::status));
}

std::optional<Instant> Scene::nextTimer() const {
  std::optional<Instant> next;
  const auto consider = [&](std::optional<Instant> timer) {
    if (timer && *timer > now && (!next || *timer < *next)) next = timer;
  };
  for (const WorkerView& worker : workers) {
    // A stalled worker that has a background task to run first is not woken by its own sleep.
    bool isBehind = worker.status.frontTask() != TaskId::main;
    for (std::size_t task = 1; task < worker.tasks.size(); ++task) {
      consider(worker.wakesAt(taskAt(task)));
      isBehind = isBehind || worker.wakesAt(taskAt(task)).value_or(Instant::max()) <= now;
    }
    if (!isBehind || worker.status.main().activity == Activity::blocked)
      consider(worker.wakesAt(TaskId::main));
    consider(worker.resumesAt);
  }
  for (std::size_t server = 0; server < serverCount; ++server) {
    const auto first = deadlines_.at(server).lower_bound(now);
    if (first != deadlines_.at(server).end() && !conditions[static_cast<ServerId>(server)].down)
      consider(*first + Millis{1});
  }
  return next;
}

std::optional<Instant> Scene::nextStop() const {
  const auto timer = nextTimer();
  return alarms_.empty() ? timer : std::min(alarms_.front(), timer.value_or(Instant::max()));
}

}  // namespace locklab
