#include "engine/requests.hpp"

#include <utility>

#include "base/ensure.hpp"
#include "redis/signal_commands.hpp"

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

Delivery Environment::pop(const Exchange& exchange) {
  Delivery delivery;
  Reply reply = popAtOnce(exchange.command, [&](const Command& command) {
    delivery = send({exchange.server, command});
    return delivery.reply;
  });
  delivery.reply = std::move(reply);
  return delivery;
}

Event commandEvent(const Process& worker, TaskId task, const Delivery& delivery) {
  auto exchange = std::make_shared<Exchange>(worker.request(task)->exchange);
  exchange->reply = delivery.reply;
  exchange->replyLost = delivery.replyLost;
  exchange->pending = delivery.pending;
  return worker.eventIn(task, EventKind::command, std::move(exchange));
}

void performRequest(Process& worker, TaskId task, Environment& environment) {
  const Request* request = worker.request(task);
  if (request != nullptr && request->kind == Request::Kind::receive) {
    receive(worker, task, nullptr, environment);
    return;
  }
  ensure(request != nullptr && request->isAction(), "a task that steps has an action pending");
  Input input;
  if (request->kind == Request::Kind::command) {
    Delivery delivery = isBlockingPop(request->exchange.command)
                            ? environment.pop(request->exchange)
                            : environment.send(request->exchange);
    environment.record(commandEvent(worker, task, delivery));
    judgeReply(*request, delivery.reply, delivery.trouble);
    if (delivery.pending == Exchange::Pending::blocked) {
      const auto limit = request->longestWait();
      environment.record(
          worker.eventIn(task, EventKind::blocked, limit ? Payload(*limit) : Payload()));
      return;
    }
    input.reply = delivery.replyLost ? Reply::silence() : std::move(delivery.reply);
  } else {
    const bool locks = request->kind == Request::Kind::lockMutex;
    environment.record(worker.eventIn(
        task, locks ? EventKind::mutexLocked : EventKind::mutexUnlocked, Host{worker.host()}));
  }
  resumeTask(worker, task, std::move(input), environment);
}

void receive(Process& worker, TaskId task, std::shared_ptr<const Exchange> signal,
             Environment& environment) {
  Input input;
  if (signal) input.reply = signal->replyLost ? Reply::silence() : signal->reply;
  environment.record(
      worker.eventIn(task, EventKind::received, signal ? Payload(std::move(signal)) : Payload()));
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
