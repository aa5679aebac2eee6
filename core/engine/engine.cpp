#include "engine/engine.hpp"

#include "base/ensure.hpp"
#include "model/rules.hpp"
#include "redis/signal_commands.hpp"

namespace locklab {

class Engine::WorkerEnvironment : public Environment {
 public:
  /// `how` is the move that sends its command.
  WorkerEnvironment(Engine& engine, WorkerId worker, MoveKind how = MoveKind::step)
      : engine_(&engine), servers_(engine.servers_), worker_(worker), how_(how) {}

  Delivery send(const Exchange& exchange) override {
    if (how_ == MoveKind::holdUp && holdsLocks(exchange.server)) return holdUp(exchange);
    return deliveryOf(exchange, servers_->send(worker_, exchange));
  }
  Delivery pop(const Exchange& exchange) override {
    if (how_ == MoveKind::holdUp || !servers_->conditions().reaches(worker_, exchange.server) ||
        servers_->queuesFor(worker_, exchange.server))
      return send(exchange);
    Delivery delivery = deliveryOf(exchange, engine_->popAside(exchange));
    if (delivery.reply.isNil() && !delivery.replyLost)
      delivery.pending = Exchange::Pending::blocked;
    return delivery;
  }
  void record(Event event) override {
    if (event.kind == EventKind::command) {
      engine_->recordCommand(event, std::exchange(sent_, {}));
    } else {
      engine_->recordOfWorker(std::move(event));
    }
  }
  Millis unixTime() override { return engine_->state_->unixTime(); }
  void startTimer(Millis duration) override { engine_->state_->startTimer(worker_, duration); }
  bool stopTimer() override { return engine_->state_->stopTimer(worker_); }

 private:
  Delivery deliveryOf(const Exchange& exchange, Servers::Sent sent) {
    sent_ = std::move(sent);
    const bool lost = how_ == MoveKind::loseReply && holdsLocks(exchange.server) &&
                      sent_.reply.kind != Reply::Kind::silence;
    if (lost) hangUp(exchange);
    return {std::move(sent_.reply), lost,
            ServerTrouble::of(servers_->conditions(), exchange.server)};
  }

  /// What means nothing without its connection is lost with that.
  Delivery holdUp(const Exchange& exchange) {
    const bool arrives =
        standsAlone(exchange.command) && !servers_->queuesFor(worker_, exchange.server);
    hangUp(exchange);
    return {.reply = Reply::silence(),
            .pending = arrives ? Exchange::Pending::heldUp : Exchange::Pending::no};
  }

  /// As a client does after a timeout.
  void hangUp(const Exchange& exchange) {
    if (changesSubscription(exchange.command)) {
      servers_->dropSubscriptions(worker_, exchange.server);
    } else {
      servers_->disconnect(worker_, exchange.server);
    }
  }

  Engine* engine_;
  Servers* servers_;
  WorkerId worker_;
  MoveKind how_;
  Servers::Sent sent_;
};

void Engine::applyToWorker(const Move& move) {
  ensure(move.target() == Target::worker, "the move is a worker's");
  const WorkerId worker = move.worker;
  const auto befall = [&](EventKind kind, TaskId task, Payload payload = {}) {
    Event event = state_->process(worker).eventIn(task, kind, std::move(payload));
    event.task = TaskId::main;
    recordOfWorker(std::move(event));
  };
  const TaskId front = state_->status(worker).frontTask();
  switch (move.kind) {
    case MoveKind::arrive:
      arrive(worker);
      break;
    case MoveKind::stall:
      befall(EventKind::stalled, front, move.duration);
      break;
    case MoveKind::resume:
      befall(EventKind::resumed, front);
      wake(worker);
      break;
    case MoveKind::crash:
      befall(EventKind::crashed, front);
      break;
    case MoveKind::fail:
      befall(EventKind::failed, TaskId::main);
      resume(worker, TaskId::main, {.kind = Input::Kind::workError});
      break;
    case MoveKind::deliver:
      deliverHeldUp(worker);
      break;
    default:
      step(move);
  }
}

void Engine::arrive(WorkerId worker) {
  state_->record({EventKind::arrived, {}, worker});
  state_->start(worker);
  WorkerEnvironment environment(*this, worker);
  settle(state_->process(worker), environment);
}

void Engine::step(const Move& move) {
  if (state_->status(move.worker).isAbsent()) arrive(move.worker);
  Process& process = state_->process(move.worker);
  const WorkerStatus& status = state_->status(move.worker);
  const TaskId task = move.task.value_or(status.frontTask());
  // It may have arrived only to sleep, or to wait for a mutex.
  const bool mutexIsHeld = state_->judgeState().mutexHolder(process.host()) != WorkerId::nobody;
  if (objectionTo({.kind = MoveKind::step, .task = task}, status, mutexIsHeld) != Objection::none)
    return;
  WorkerEnvironment environment(*this, move.worker, move.kind);
  if (status.tasks[indexOf(task)].receives) {
    takeSignal(move.worker, task, move.kind == MoveKind::loseReply, environment);
  } else {
    performRequest(process, task, environment);
  }
}

void Engine::resume(WorkerId worker, TaskId task, Input input) {
  WorkerEnvironment environment(*this, worker);
  resumeTask(state_->process(worker), task, std::move(input), environment);
}

void Engine::wake(WorkerId worker) {
  for (std::size_t index = 0; index < state_->status(worker).tasks.size(); ++index) {
    const WorkerStatus& status = state_->status(worker);
    const Activity activity = status.tasks[index].activity;
    if (activity == Activity::blocked && state_->isDue(worker, taskAt(index))) {
      timeOut(worker, taskAt(index));
    } else if (!status.stalled && activity == Activity::sleeping &&
               state_->isDue(worker, taskAt(index))) {
      resume(worker, taskAt(index), {});
    }
  }
}

void Engine::endPause(WorkerId worker, Input::Kind how) {
  const Request* request = state_->process(worker).request(TaskId::main);
  ensure(request != nullptr && request->kind == Request::Kind::retryPause,
         "the worker is in a retry pause");
  resume(worker, TaskId::main, {.kind = how});
}

void Engine::applyToServers(const Move& fault) {
  ensure(fault.isServerFault(), "the move is a fault of the servers");
  recordCause(Event::of(fault), servers_->applyFault(fault));
  dropPopsAfter(fault);
  // No other fault can bring a key back.
  if (fault.kind == MoveKind::start || traitsOf(fault.kind).killsServer) toProbe_.emplace_back();
}

void Engine::passTime(Millis time) {
  recordCause({EventKind::clockAdvanced, time}, servers_->passTime(time));
}

void Engine::end(const std::function<bool(WorkerId)>& lingers) {
  const JudgeState& judgeState = state_->judgeState();
  const bool renewed = std::ranges::any_of(judgeState.holds, [&](const JudgeState::Hold& hold) {
    return lingers(hold.worker) &&
           !servers_->conditions()[hold.server].cutOff.contains(hold.worker);
  });
  servers_->repair();
  recordAll(watch_->probeAfterTimers(renewed, *servers_, judgeState));
  recordAll(audit(soloContext()));
}

void Engine::probeAtRest(const LockUse& use) {
  for (const std::string& lock : std::exchange(toProbe_, {}))
    recordAll(watch_->probeAtRest(use, lock, *servers_, state_->judgeState()));
}

void Engine::probeAllAtRest(const LockUse& use) {
  toProbe_ = {""};
  probeAtRest(use);
}

SoloContext Engine::soloContext() {
  return {*settings_,
          {.token = "fresh"},
          [this](const Exchange& exchange) { return servers_->sendForLab(exchange); },
          LabClock::epoch + servers_->clock()};
}

void Engine::recordCause(const Event& cause, ServerEdits edits) {
  state_->record(cause);
  recordAll(watch_->eventsOf(cause, std::move(edits), *servers_, state_->judgeState()));
}

void Engine::recordOfWorker(Event event) {
  const WorkerId worker = event.worker;
  const bool ends = event.kind == EventKind::finished || event.kind == EventKind::crashed;
  if (event.kind == EventKind::released) toProbe_.push_back(event.as<LockName>().text);
  const TaskId task = event.task;
  const bool onlyPolls = event.kind == EventKind::blocked && event.find<Millis>() != nullptr &&
                         event.as<Millis>() == Millis{};
  state_->record(std::move(event));
  if (onlyPolls)
    state_->record({EventKind::unblocked,
                    {},
                    worker,
                    state_->status(worker).tasks[indexOf(task)].phase,
                    task});
  if (!ends) return;
  for (const ServerId server : servers_->conditions().layout.servers()) {
    servers_->disconnect(worker, server);
    servers_->dropSubscriptions(worker, server);
  }
  recordAll(watch_->probeAfterEnd(worker, *servers_, state_->judgeState()));
}

void Engine::recordAll(std::vector<Event> events) {
  for (Event& event : events) state_->record(std::move(event));
}

}  // namespace locklab
