#include "base/ensure.hpp"
#include "engine/engine.hpp"
#include "redis/signal_commands.hpp"

// The part of Engine that is about signals: messages, blocking pops, and requests that come late.
namespace locklab {
namespace {

using Item = Signals::Item;

/// A connection that is no worker's, so that a worker's WATCH is left as it is.
constexpr WorkerId aside = WorkerId::nobody;

std::shared_ptr<Exchange> answered(Exchange exchange, Reply reply) {
  exchange.reply = std::move(reply);
  exchange.pending = Exchange::Pending::no;
  return std::make_shared<Exchange>(std::move(exchange));
}

Names keysWritten(const ServerEdits& edits, ServerId server) {
  Names names;
  for (const ServerEdit& change : edits) {
    if (change.server == server && change.edit.after) names.push_back(change.edit.name());
  }
  return names;
}

}  // namespace

void Engine::recordCommand(const Event& command, Servers::Sent sent) {
  const ServerId server = command.exchange()->server;
  Names filled = inTransit().pops.empty() ? Names{} : keysWritten(sent.edits, server);
  recordCause(command, std::move(sent.edits));
  for (Message& message : servers_->takeMessages(server)) {
    const Exchange subscription{server, subscriptionBehind(message.reply)};
    state_->record(
        {EventKind::signalled, answered(subscription, std::move(message.reply)), message.worker});
  }
  servePops(server, std::move(filled));
}

// The server's own timeouts would not follow the lab clock, so no client ever blocks there. The
// lab keeps the queue, and asks the server again whenever Redis would serve it.
Servers::Sent Engine::popAside(const Exchange& pop) {
  Servers::Sent all;
  all.reply = popAtOnce(pop.command, [&](const Command& command) {
    Servers::Sent sent = servers_->send(aside, {pop.server, command});
    std::ranges::move(sent.edits, std::back_inserter(all.edits));
    return sent.reply;
  });
  return all;
}

/// Key by key, and for each in order of blocking. A BLMOVE that is served may fill another.
void Engine::servePops(ServerId server, Names filled) {
  for (std::size_t next = 0; next < filled.size(); ++next) {
    const std::string key = filled[next];
    for (const Item& pop : std::vector(inTransit().pops)) {
      if (pop.exchange.server != server ||
          std::ranges::count(pop.exchange.command.words(), key) == 0)
        continue;
      if (servers_->keysOn(server, key, [&](std::string_view name) { return name == key; }).empty())
        break;
      Servers::Sent sent = popAside(pop.exchange);
      // A key of another type wakes nobody.
      if (!sent.reply.ok()) continue;
      std::ranges::move(keysWritten(sent.edits, server), std::back_inserter(filled));
      answerPop(pop, std::move(sent.reply), std::move(sent.edits));
    }
  }
}

void Engine::answerPop(const Item& pop, Reply reply, ServerEdits edits) {
  recordCause({EventKind::signalled, answered(pop.exchange, std::move(reply)), pop.worker,
               pop.phase, pop.task},
              std::move(edits));
}

void Engine::dropPopsAfter(const Move& fault) {
  for (const Item& pop : std::vector(inTransit().pops)) {
    if (pop.exchange.server == fault.server &&
        (traitsOf(fault.kind).killsServer ||
         (fault.kind == MoveKind::cut && fault.worker == pop.worker)))
      answerPop(pop, Reply::silence());
  }
}

void Engine::timeOut(WorkerId worker, TaskId task) {
  const Process& process = state_->process(worker);
  if (const Item* pop = inTransit().popOf(worker, task))
    answerPop(Item(*pop), process.request(task)->clientGivesUpFirst() ? Reply::silence() : Reply{});
  state_->record(process.eventIn(task, EventKind::unblocked));
}

void Engine::unblock(WorkerId worker) {
  const Process& process = state_->process(worker);
  const std::vector<TaskStatus> tasks = state_->status(worker).tasks;
  const auto awaitsMessage = [&](std::size_t task) {
    const Request* request = process.request(taskAt(task));
    return request != nullptr && request->kind == Request::Kind::receive;
  };
  auto unclaimed = static_cast<std::int64_t>(inTransit().messagesFor(worker));
  for (std::size_t task = 0; task < tasks.size(); ++task)
    unclaimed -= tasks[task].receives && awaitsMessage(task) ? 1 : 0;
  for (std::size_t task = 0; task < tasks.size(); ++task) {
    if (tasks[task].activity != Activity::blocked) continue;
    const Item* answer = inTransit().answerFor(worker, taskAt(task));
    if (awaitsMessage(task) ? unclaimed-- <= 0 : answer == nullptr) continue;
    const bool hasTaken = answer != nullptr && answer->exchange.reply.ok();
    state_->record(process.eventIn(
        taskAt(task), EventKind::unblocked,
        hasTaken ? Payload(std::make_shared<const Exchange>(answer->exchange)) : Payload()));
  }
}

void Engine::takeSignal(WorkerId worker, TaskId task, bool losesReply, Environment& environment) {
  Process& process = state_->process(worker);
  const Item* item = process.request(task)->kind == Request::Kind::receive
                         ? inTransit().nextMessageFor(worker)
                         : inTransit().answerFor(worker, task);
  const auto signal = item != nullptr ? std::make_shared<Exchange>(item->exchange) : nullptr;
  if (signal && losesReply) {
    signal->replyLost = true;
    servers_->disconnect(worker, signal->server);
  }
  receive(process, task, signal, environment);
}

void Engine::deliverHeldUp(WorkerId worker) {
  const Item* oldest = inTransit().oldestHeldUpOf(worker);
  ensure(oldest != nullptr, "a request that is delivered has been held up");
  const Item late = *oldest;
  Servers::Sent sent = servers_->send(aside, late.exchange);
  const Event ran{EventKind::ranLate, answered(late.exchange, std::move(sent.reply)), worker,
                  late.phase, late.task};
  recordCommand(ran, std::move(sent));
  toProbe_.emplace_back();
}

void Engine::probeWhileWaiting(const IdleWaiters& waiters) {
  for (const auto& [lock, waiter] : waiters.byLock()) {
    if (inTransit().released.contains(lock) && watch_->isFree(lock, *servers_))
      state_->record(
          {EventKind::probed,
           Probe{.when = Probe::When::whileWaiting, .admitted = true, .waiter = waiter}});
  }
}

}  // namespace locklab
