#include "live/live_worker.hpp"

#include <shared_mutex>

#include "code/workload.hpp"
#include "redis/signal_commands.hpp"

namespace locklab {

Millis wallTime() {
  return wholeMillis(std::chrono::system_clock::now().time_since_epoch());
}

bool sleepUntil(LiveWorker::Clock::time_point time, const std::stop_token& stop) {
  std::mutex unshared;
  std::unique_lock lock(unshared);
  std::condition_variable_any().wait_until(lock, stop, time, [] { return false; });
  return !stop.stop_requested();
}

LiveWorker::LiveWorker(const Settings& settings, WorkerId id, std::uint64_t seed,
                       LiveShared& shared, HostMutex& hostMutex)
    : shared_(&shared),
      journal_(&shared.merger.journal(id)),
      hostMutex_(&hostMutex),
      worker_(settings, identityOf(settings, id, randomHex(12), shared.servers.keyPrefix())),
      router_(shared.servers, id,
              [&shared, id](Channel channel, Connection& connection) {
                shared.merger.introduce(id, channel, connection);
              }),
      dice_(seed * 1009 + indexOf(id)) {
  for (const Fault& fault : settings.faults) {
    if (fault.worker == id) faults_.push_back({fault, PointWatch(fault.point)});
  }
}

Names LiveWorker::missedFaults() const {
  Names notes;
  for (const Pending& missed : faults_) notes.push_back(missedFaultNote(missed.fault));
  return notes;
}

void LiveWorker::awaitStart(const std::stop_token& stop) {
  if (program_ != nullptr) program_->live()->awaitStart(stop);
}

void LiveWorker::run(Origin origin, const std::stop_token& stop) {
  origin_ = origin;
  stop_ = stop;
  try {
    live();
    // Its connections close when it ends, but a request that is on its way still arrives.
    router_.listener() = Listener(shared_->servers, worker_.id());
    for (const ServerId server : shared_->servers.conditions().layout.servers()) {
      if (router_.queuesOn(server)) router_.hangUp({server, Command("EXEC")});
    }
    while (!heldUp_.empty() && pauseUntil(heldUp_.begin()->first)) deliverWhatIsDue();
  } catch (const std::exception& error) {
    failure_ = causeOf(error);
  }
  if (!leftWaiting_) shared_->standstill.leave(worker_.id());
  if (!lingered_ && !leftWaiting_) --shared_->atWork;
  if (holdsMutex_) hostMutex_->leave(HostMutex::State::abandoned);
  journal_->publish(entries_, Instant::max());
}

void LiveWorker::live() {
  record({EventKind::arrived, {}, worker_.id()});
  worker_.start(lifeOf(worker_), origin_.wall);
  settle(worker_, *this);
  for (bool goesOn = true; !worker_.ended(); afterCommand_ = false) {
    const std::optional<TaskId> ready = readyTask();
    if (worker_.ended()) break;
    if (stop_.stop_requested()) return;
    if (const auto fault = dueFault(ready)) {
      goesOn = applyFault(*fault);
    } else {
      goesOn = ready ? perform(*ready) : await();
    }
    if (!goesOn) return;
  }
  // A point may lie just after its last command.
  for (const Pending& each : std::exchange(faults_, {})) {
    if (each.watch.passed() && each.fault.move.isServerFault()) {
      applyFault(each.fault);
    } else {
      faults_.push_back(each);
    }
  }
}

/// Wakes those that are due. A background task goes first, as in a step.
std::optional<TaskId> LiveWorker::readyTask() {
  deliverWhatIsDue();
  while (receiveAny()) afterCommand_ = false;
  for (auto due = wakesAt_.begin(); due != wakesAt_.end();) {
    if (due->second > now()) {
      ++due;
      continue;
    }
    const TaskId task = due->first;
    wakesAt_.erase(due);
    if (isBlocked(task)) {
      timeOut(task);
    } else {
      resumeTask(worker_, task, {}, *this);
    }
    due = wakesAt_.begin();
  }
  for (std::size_t index = worker_.taskCount(); index-- > 0;) {
    const Request* request = worker_.request(taskAt(index));
    if (request != nullptr && request->isAction() && !isBlocked(taskAt(index)))
      return taskAt(index);
  }
  return std::nullopt;
}

std::optional<Fault> LiveWorker::dueFault(std::optional<TaskId> ready) {
  const Request& request = *worker_.request(ready.value_or(TaskId::main));
  const Exchange* next = request.kind == Request::Kind::command ? &request.exchange : nullptr;
  for (auto each = faults_.begin(); each != faults_.end(); ++each) {
    if (each->fault.move.kind == MoveKind::fail &&
        worker_.request(TaskId::main)->phase != Phase::work)
      continue;
    if (each->watch.passed() || (ready && each->watch.standsBefore(request.phase, next))) {
      Fault due = std::move(each->fault);
      faults_.erase(each);
      return due;
    }
  }
  if (!ready || std::exchange(diceThrown_, true)) return std::nullopt;
  const auto drawn = randomFault(worker_.settings(), worker_.id(), request.phase, dice_);
  return drawn ? std::optional(Fault{*drawn}) : std::nullopt;
}

bool LiveWorker::applyFault(const Fault& fault) {
  const Move& move = fault.move;
  if (move.isServerFault()) {
    journal_->publish(entries_, now());
    shared_->faultQueue.order(fault).wait();
    return true;
  }
  if (move.kind == MoveKind::loseReply) return losesNextReply_ = true;
  if (move.kind == MoveKind::holdUp) {
    holdsUpNextFor_ = move.duration;
    return true;
  }
  if (move.kind == MoveKind::crash) {
    if (program_ != nullptr) program_->live()->crash();
    record(worker_.eventIn(TaskId::main, EventKind::crashed));
    return false;
  }
  if (move.kind == MoveKind::fail) {
    wakesAt_.erase(TaskId::main);
    record(worker_.eventIn(TaskId::main, EventKind::failed));
    diceThrown_ = false;
    resumeTask(worker_, TaskId::main, {.kind = Input::Kind::workError}, *this);
    return true;
  }
  if (program_ != nullptr) program_->live()->stall();
  record(worker_.eventIn(TaskId::main, EventKind::stalled, move.duration));
  if (!pauseUntil(now() + move.duration)) return false;
  if (program_ != nullptr) program_->live()->resume();
  record(worker_.eventIn(TaskId::main, EventKind::resumed));
  return true;
}

bool LiveWorker::perform(TaskId task) {
  diceThrown_ = false;
  moving_ = task;
  if (worker_.request(task)->kind == Request::Kind::lockMutex && !lockMutex()) return false;
  performRequest(worker_, task, *this);
  return true;
}

/// Until a task is due. False once only a background task is left, and no other worker has work.
bool LiveWorker::await() {
  constexpr Millis lookEvery{20};
  Instant until = Instant::max();
  for (const auto& [task, time] : wakesAt_) until = std::min(until, time);
  if (!heldUp_.empty()) until = std::min(until, heldUp_.begin()->first);
  if (worker_.request(TaskId::main)->kind != Request::Kind::join) return awaitSignal(until);
  if (!std::exchange(lingered_, true)) --shared_->atWork;
  if (shared_->atWork > 0) return pauseUntil(std::min<Instant>(until, now() + lookEvery));
  // One last renewal shows whether it still has the lock, now that nobody else can take it.
  for (auto& [task, time] : wakesAt_) time = now();
  return !std::exchange(renewsOnceMore_, true);
}

Delivery LiveWorker::send(const Exchange& exchange) {
  const LiveServers& servers = shared_->servers;
  std::shared_lock inside(servers.gate(), std::defer_lock);
  const bool toLock = holdsLocks(exchange.server);
  if (toLock && holdsUpNextFor_) return holdUp(exchange, *holdsUpNextFor_);
  if (toLock) inside.lock();
  Router::Hop hop;
  for (int hops = 1;; ++hops) {
    journal_->publish(entries_, sentAt_ = now());
    hop = router_.send(exchange, lockInUse_);
    sentOn_ = hop.channel;
    if (!hop.redirected || hops == Router::mostHops) break;
    record(commandEvent(worker_, moving_, {hop.reply}));
  }
  const bool lost = toLock && !hop.redirected && hop.reply.kind != Reply::Kind::silence &&
                    std::exchange(losesNextReply_, false);
  if (lost) router_.hangUp(exchange);
  if (moving_ != TaskId::main && renewsOnceMore_ && program_ == nullptr && hop.reply.ok())
    keptLock_ = keysOf(exchange.command).at(0).substr(servers.keyPrefix().size());
  return {std::move(hop.reply), lost,
          toLock ? servers.troubleOf(exchange.server) : ServerTrouble{}};
}

bool LiveWorker::lockMutex() {
  constexpr Millis slice{20};
  if (holdsMutex_) return false;  // It would wait for itself for ever.
  while (!stop_.stop_requested()) {
    journal_->publish(entries_, now());
    const HostMutex::State found = hostMutex_->lockWithin(slice);
    if (found == HostMutex::State::held) continue;
    holdsMutex_ = found == HostMutex::State::free;
    break;
  }
  return holdsMutex_;
}

bool LiveWorker::pauseUntil(Instant until) {
  journal_->publish(entries_, until);
  return sleepUntil(origin_.steady + until, stop_);
}

/// The lab waits for a program as it does for a message, but to the reader that is the program's
/// own sleep, whose length shows only at its end. True if the event is dealt with.
bool LiveWorker::recordWaitForProgram(const Event& event) {
  if (program_ == nullptr || router_.listener().isPopping(event.task)) return false;
  const bool ends = event.kind == EventKind::received && event.exchange() == nullptr;
  if (event.task == TaskId::main && event.kind == EventKind::blocked) waitsForProgramSince_ = now();
  if (event.task == TaskId::main && ends) {
    Event slept = event;
    slept.kind = EventKind::slept;
    slept.at = now();
    slept.payload = wholeMillis(slept.at - waitsForProgramSince_);
    entries_.push_back({slept, slept.at});
  }
  return ends || event.kind == EventKind::blocked;
}

void LiveWorker::record(Event event) {
  if (recordWaitForProgram(event)) return;
  for (Pending& pending : faults_) pending.watch.see(event);
  const EventKind kind = event.kind;
  const Instant at = now();
  if (kind == EventKind::slept || kind == EventKind::taskSlept)
    wakesAt_[event.task] = at + event.as<Millis>();
  if (kind == EventKind::blocked && event.find<Millis>() != nullptr) {
    // A pop's own timeout is the server's to keep.
    const Request* request = worker_.request(event.task);
    if (request != nullptr &&
        (request->kind == Request::Kind::receive || request->clientGivesUpFirst()))
      wakesAt_[event.task] = at + event.as<Millis>();
  }
  if (kind == EventKind::taskEnded || kind == EventKind::received) wakesAt_.erase(event.task);
  if (kind == EventKind::taskEnded && router_.listener().isPopping(event.task))
    router_.listener().take(event.task);
  if (kind == EventKind::began) lockInUse_ = event.as<LockName>().text;
  event.at = event.isCommand() ? sentAt_ : at;
  // The key is the worker's from the server's instant, a little before it knows that it is inside.
  if (afterCommand_ && kind == EventKind::entered) {
    entries_.push_back({event, at, true});
    entries_.back().event.kind = EventKind::won;
  }
  const bool followsFromReply =
      kind == EventKind::noted || kind == EventKind::refused || kind == EventKind::left;
  afterCommand_ = afterCommand_ &&
                  (kind == EventKind::logged || (event.phase == Phase::work && followsFromReply));
  entries_.push_back({std::move(event), at, afterCommand_, sentOn_});
  afterCommand_ = afterCommand_ || kind == EventKind::command;
  if (kind != EventKind::mutexUnlocked) return;
  holdsMutex_ = false;
  hostMutex_->leave(HostMutex::State::free);
}

}  // namespace locklab
