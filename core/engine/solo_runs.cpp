#include "engine/solo_runs.hpp"

#include "code/workload.hpp"
#include "engine/requests.hpp"

namespace locklab {
namespace {

/// No time passes in it: a sleep ends at once, and a background task never gets a turn.
class Alone : public Environment {
 public:
  explicit Alone(const SoloContext& context) : context_(&context) {}

  std::vector<Event> run(Worker& worker, Task<> program) {
    worker.start(std::move(program), context_->unixTime);
    settle(worker, *this);
    while (const Request* request = worker.request(TaskId::main)) {
      if (request->kind == Request::Kind::join) break;
      if (request->sleeps()) {
        resumeTask(worker, TaskId::main, {}, *this);
      } else {
        performRequest(worker, TaskId::main, *this);
      }
    }
    return std::move(events_);
  }

  Delivery send(const Exchange& exchange) override {
    return {context_->ask(exchange), false, context_->trouble};
  }
  void record(Event event) override { events_.push_back(std::move(event)); }
  Millis unixTime() override { return context_->unixTime; }
  void startTimer(Millis duration) override { timer_ = duration; }
  bool stopTimer() override { return timer_ > Millis{}; }

 private:
  const SoloContext* context_;
  std::vector<Event> events_;
  Millis timer_{};
};

Task<> tryToAcquire(Lock& lock, bool& won) {
  won = co_await lock.acquire();
}

std::vector<Event> notesOf(Task<> (Program::*part)(), const SoloContext& context) {
  Worker lab(context.settings, context.identity);
  const auto program = context.settings.workload->programFor(lab);
  lab.setPhase(Phase::work);
  std::vector<Event> events = Alone(context).run(lab, std::invoke(part, *program));
  std::erase_if(events, [](const Event& event) { return event.kind != EventKind::noted; });
  return events;
}

}  // namespace

std::vector<Event> setUp(const SoloContext& context) {
  return notesOf(&Program::setUp, context);
}

std::vector<Event> audit(const SoloContext& context) {
  std::vector<Event> found = notesOf(&Program::audit, context);
  found.push_back({EventKind::ended});
  return found;
}

bool acquiresAlone(const SoloContext& context, std::string_view lockName) {
  constexpr int tries = 3;
  Worker fresh(context.settings, context.identity);
  const auto lock = lockNamed(fresh, lockName);
  lock->attempts = tries;
  bool won = false;
  Alone(context).run(fresh, tryToAcquire(*lock, won));
  return won;
}

RoundShape::RoundShape(const SoloContext& context) {
  Settings once = context.settings;
  once.rounds = once.increments = 1;
  once.wait = {};
  Worker rehearser(once, context.identity);
  for (const Event& action : Alone(context).run(rehearser, lifeOf(rehearser))) {
    if (!action.isAction()) continue;
    commands_.at(static_cast<std::size_t>(action.phase)) +=
        action.phase == Phase::work ? incrementsOf(context.settings) : 1;
  }
}

Point RoundShape::resolved(Point point) const {
  if (point.ordinal == Point::last && point.phase) {
    point.ordinal = std::max(1, commands_.at(static_cast<std::size_t>(*point.phase)));
  }
  return point;
}

}  // namespace locklab
