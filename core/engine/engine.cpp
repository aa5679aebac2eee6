#include "engine/engine.hpp"

#include "base/ensure.hpp"
#include "model/rules.hpp"

namespace locklab {

class Engine::WorkerEnvironment : public Environment {
 public:
  WorkerEnvironment(Engine& engine, WorkerId worker, bool losesReply = false)
      : engine_(&engine), worker_(worker), losesReply_(losesReply) {}

  Delivery send(const Exchange& exchange) override {
    Servers& servers = *engine_->servers_;
    auto [reply, edits] = servers.send(worker_, exchange);
    edits_ = std::move(edits);
    const bool lost =
        losesReply_ && holdsLocks(exchange.server) && reply.kind != Reply::Kind::silence;
    // As a client does after a timeout.
    if (lost) servers.disconnect(worker_, exchange.server);
    return {std::move(reply), lost, ServerTrouble::of(servers.conditions(), exchange.server)};
  }
  void record(Event event) override {
    if (event.kind == EventKind::command) {
      engine_->recordCause(event, std::move(edits_));
    } else {
      engine_->recordOfWorker(std::move(event));
    }
  }
  Millis unixTime() override { return engine_->state_->unixTime(); }
  void startTimer(Millis duration) override { engine_->state_->startTimer(worker_, duration); }
  bool stopTimer() override { return engine_->state_->stopTimer(worker_); }

 private:
  Engine* engine_;
  WorkerId worker_;
  bool losesReply_;
  ServerEdits edits_;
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
  WorkerEnvironment environment(*this, move.worker, move.kind == MoveKind::loseReply);
  performRequest(process, task, environment);
}

void Engine::resume(WorkerId worker, TaskId task, Input input) {
  WorkerEnvironment environment(*this, worker);
  resumeTask(state_->process(worker), task, std::move(input), environment);
}

void Engine::wake(WorkerId worker) {
  for (std::size_t index = 0; index < state_->status(worker).tasks.size(); ++index) {
    const WorkerStatus& status = state_->status(worker);
    if (!status.stalled && status.tasks[index].activity == Activity::sleeping &&
        state_->isDue(worker, taskAt(index)))
      resume(worker, taskAt(index), {});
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
  state_->record(std::move(event));
  if (!ends) return;
  for (const ServerId server : servers_->conditions().layout.servers())
    servers_->disconnect(worker, server);
  recordAll(watch_->probeAfterEnd(worker, *servers_, state_->judgeState()));
}

void Engine::recordAll(std::vector<Event> events) {
  for (Event& event : events) state_->record(std::move(event));
}

}  // namespace locklab
