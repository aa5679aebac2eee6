#include "live/listener.hpp"

#include <poll.h>

#include "base/errors.hpp"
#include "redis/signal_commands.hpp"

namespace locklab {

Reply Listener::subscribe(const Exchange& exchange, Channel channel) {
  std::unique_ptr<Line>& line = subscribers_[exchange.server];
  const int generation = servers_->generationOf(channel);
  try {
    if (!line || line->channel != channel || line->generation != generation)
      line = std::make_unique<Line>(servers_->workerEndpoint(channel), channel, generation);
    Reply reply = line->subscriber.ask(exchange.command);
    collect(exchange.server, *line, false);
    if (unsubscribes(exchange.command)) {
      std::erase_if(messages_, [&](const Exchange& message) {
        return message.server == exchange.server &&
               message.command == subscriptionNamedBy(exchange.command);
      });
    }
    return reply;
  } catch (const LabError&) {
    dropSubscriptions(exchange.server);
    if (!LiveServers::isOfGroup(channel)) throw;
    return Reply::silence();
  }
}

void Listener::startPop(TaskId task, const Exchange& exchange, Channel channel) {
  Pop& pop = pops_[task] = {exchange, channel};
  pop.exchange.reply = Reply::silence();
  try {
    pop.connection = std::make_unique<Connection>(servers_->workerEndpoint(channel));
    pop.clientId = pop.connection->ask(Command("CLIENT", "ID"));
    pop.connection->send(exchange.command);
  } catch (const LabError&) {
    pop.connection.reset();
    if (!LiveServers::isOfGroup(channel)) throw;
  }
}

void Listener::stopPop(TaskId task) {
  Pop& pop = pops_.at(task);
  if (!pop.connection || pop.clientId.failed()) return;
  try {
    Connection admin(servers_->adminEndpoint(pop.channel));
    // It is not blocked if it has been served, or has yet to reach the server.
    const auto deadline = std::chrono::steady_clock::now() + Connection::patience;
    while (admin.ask(Command("CLIENT", "UNBLOCK", pop.clientId.text)) == "0" &&
           std::chrono::steady_clock::now() < deadline) {
      if (!pop.connection->awaitInput(Millis{1})) continue;
      pop.exchange.reply = pop.connection->receive();
      break;
    }
  } catch (const LabError&) {
    pop.exchange.reply = Reply::silence();
  }
  pop.connection.reset();
}

void Listener::collect(bool all) {
  for (auto& [task, pop] : pops_) collect(pop, all);
  std::erase_if(subscribers_,
                [&](const auto& entry) { return !collect(entry.first, *entry.second, all); });
}

void Listener::collect(Pop& pop, bool all) {
  if (!pop.connection) return;
  try {
    if (servers_->conditions().reaches(worker_, pop.exchange.server)) {
      // Redis answers in order, so whatever it owed this pop has been sent before the PONG.
      if (all) Connection(servers_->workerEndpoint(pop.channel)).ask(Command("PING"));
      std::vector<Reply> replies = pop.connection->drain();
      if (replies.empty()) return;
      pop.exchange.reply = std::move(replies.front());
      if (pop.exchange.reply.isError())
        pop.exchange.reply.text = withoutAddress(pop.exchange.reply.text);
    }
  } catch (const LabError&) {
    pop.exchange.reply = Reply::silence();
  }
  pop.connection.reset();
}

/// False if the connection is lost.
bool Listener::collect(ServerId server, Line& line, bool all) {
  if (!servers_->conditions().reaches(worker_, server)) return false;
  try {
    for (Reply& message : all ? line.subscriber.takeAll() : line.subscriber.takeArrived())
      messages_.push_back({server, subscriptionBehind(message), {}, std::move(message)});
  } catch (const LabError&) {
    return false;
  }
  return true;
}

bool Listener::hasSignalFor(TaskId task) const {
  return isPopping(task) ? !pops_.at(task).connection : !messages_.empty();
}

std::shared_ptr<Exchange> Listener::take(TaskId task) {
  if (auto pop = pops_.extract(task))
    return std::make_shared<Exchange>(std::move(pop.mapped().exchange));
  if (messages_.empty()) return nullptr;
  auto message = std::make_shared<Exchange>(std::move(messages_.front()));
  messages_.pop_front();
  return message;
}

void Listener::awaitInput(Instant time) const {
  std::vector<pollfd> inputs;
  inputs.reserve(subscribers_.size() + pops_.size());
  for (const auto& [server, line] : subscribers_)
    inputs.push_back({line->subscriber.descriptor(), POLLIN, 0});
  for (const auto& [task, pop] : pops_) {
    if (pop.connection) inputs.push_back({pop.connection->descriptor(), POLLIN, 0});
  }
  poll(inputs.data(), inputs.size(),
       static_cast<int>(std::max(std::chrono::ceil<Millis>(time), Millis{}).count()));
}

}  // namespace locklab
