#include "workloads/errands.hpp"

#include "workloads/counter.hpp"

namespace locklab {
namespace {

/// Runs to the end without sleeping, and returns the actions taken.
std::vector<Event> runAlone(Worker& worker, Task<> program, const ErrandContext& context) {
  std::vector<Event> actions;
  for (worker.start(std::move(program)); !worker.ended();) {
    const Request& request = worker.request();
    Reply reply;
    if (request.kind == Request::Kind::command) {
      reply = context.ask(request.exchange);
      actions.push_back(worker.commandEvent(reply));
    } else if (request.kind == Request::Kind::readClock) {
      reply = Reply::ofNumber(context.unixTime.count());
    } else if (request.kind != Request::Kind::sleep) {
      actions.push_back(worker.mutexEvent());
    }
    worker.answer(std::move(reply));
  }
  return actions;
}

Task<> tryToAcquire(Worker& me) {
  const auto lock = counterLock(me);
  const bool won = co_await lock->acquire();
  me.mark(EventKind::probed, won ? 1 : 0);
}

}  // namespace

Event audit(const ErrandContext& context) {
  Worker lab(context.settings, context.persona);
  runAlone(lab, auditCounter(lab), context);
  return lab.marks().back();
}

Event probe(const ErrandContext& context, bool aMutexIsHeld) {
  // A few tries, as a lock may use its first one to clear a dead holder away.
  Settings brief = context.settings;
  brief.wait = std::min(brief.wait, brief.retry * 4);
  Worker fresh(brief, context.persona);
  const std::vector<Event> actions = runAlone(fresh, tryToAcquire(fresh), context);
  Event probed = fresh.marks().back();
  if (aMutexIsHeld) probed.amount = 0;
  if (!actions.empty()) probed.exchange = actions.back().exchange;
  return probed;
}

RoundShape::RoundShape(const ErrandContext& context) {
  Settings once = context.settings;
  once.rounds = once.increments = 1;
  once.wait = {};
  Worker rehearser(once, context.persona);
  for (const Event& action : runAlone(rehearser, countUp(rehearser), context)) {
    commands_.at(static_cast<std::size_t>(action.phase)) +=
        action.phase == Phase::work ? context.settings.increments : 1;
  }
}

Point RoundShape::resolved(Point point) const {
  if (point.ordinal == Point::last && point.phase) {
    point.ordinal = std::max(1, commands_.at(static_cast<std::size_t>(*point.phase)));
  }
  return point;
}

}  // namespace locklab
