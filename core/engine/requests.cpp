#include "engine/requests.hpp"

#include <utility>

#include "base/ensure.hpp"

namespace locklab {

namespace {

Reply answerAtOnce(const Request& request, Environment& environment) {
  if (request.kind == Request::Kind::readClock)
    return Reply::ofNumber(environment.unixTime().count());
  if (request.kind == Request::Kind::stopTimer)
    return Reply::ofNumber(environment.stopTimer() ? 1 : 0);
  environment.startTimer(request.duration);
  return {};
}

}  // namespace

Event commandEvent(const Process& worker, TaskId task, const Delivery& delivery) {
  auto exchange = std::make_shared<Exchange>(worker.request(task)->exchange);
  exchange->reply = delivery.reply;
  exchange->replyLost = delivery.replyLost;
  return worker.eventIn(task, EventKind::command, std::move(exchange));
}

void performRequest(Process& worker, TaskId task, Environment& environment) {
  const Request* request = worker.request(task);
  ensure(request != nullptr && request->isAction(), "a task that steps has an action pending");
  Input input;
  if (request->kind == Request::Kind::command) {
    Delivery delivery = environment.send(request->exchange);
    environment.record(commandEvent(worker, task, delivery));
    judgeReply(*request, delivery.reply, delivery.trouble);
    input.reply = delivery.replyLost ? Reply::silence() : std::move(delivery.reply);
  } else {
    const bool locks = request->kind == Request::Kind::lockMutex;
    environment.record(worker.eventIn(
        task, locks ? EventKind::mutexLocked : EventKind::mutexUnlocked, Host{worker.host()}));
  }
  resumeTask(worker, task, std::move(input), environment);
}

void settle(Process& worker, Environment& environment) {
  for (std::size_t index = 0; index < worker.taskCount();) {
    for (Event& mark : worker.marks()) environment.record(std::move(mark));
    worker.marks().clear();
    const Request* request = worker.request(taskAt(index));
    if (request != nullptr && request->isImmediate()) {
      worker.resume(taskAt(std::exchange(index, 0)), {answerAtOnce(*request, environment)});
    } else {
      ++index;
    }
  }
}

}  // namespace locklab
