#include "live/router.hpp"

#include <fmt/format.h>

#include "base/errors.hpp"
#include "base/language.hpp"
#include "redis/command_traits.hpp"
#include "redis/signal_commands.hpp"

namespace locklab {

namespace {

/// A WAIT that is still within its own timeout is no hang.
Reply askPatiently(Connection& connection, const Command& command) {
  connection.send(command);
  if (const auto timeout = command.waitTimeout()) connection.awaitInput(*timeout);
  return connection.receive();
}

bool steersTransaction(const Command& command) {
  return isAmong(command.verb(), {"WATCH", "UNWATCH", "MULTI", "EXEC", "DISCARD"});
}

}  // namespace

Router::Router(const LiveServers& servers, WorkerId worker, Greeter greeter)
    : servers_(&servers),
      worker_(worker),
      greeter_(std::move(greeter)),
      listener_(servers, worker) {
  for (const ServerId server : servers.conditions().layout.servers()) {
    if (server == ServerId::lock && servers.group() != nullptr) {
      connectionTo(LiveServers::channelOfNode(nodeFor({})));
    } else if (server != ServerId::replica && !servers.conditions()[server].down) {
      connectionTo(servers.channelOf(server));
    }
  }
}

Connection& Router::connectionTo(Channel channel) {
  std::unique_ptr<Line>& line = lines_.at(indexOf(channel));
  const int generation = servers_->generationOf(channel);
  if (!line || line->generation != generation) {
    line.reset();
    auto fresh =
        std::make_unique<Line>(Line{Connection(servers_->workerEndpoint(channel)), generation});
    // A Sentinel may not yet know that the server it names has stopped being the primary.
    if (LiveServers::isOfGroup(channel) && !isCluster() &&
        fresh->connection.require(Command("ROLE")).items.at(0) != "master")
      throw LabError(translated("the server that a Sentinel names is not the primary"));
    if (greeter_) greeter_(channel, fresh->connection);
    line = std::move(fresh);
  }
  return line->connection;
}

void Router::disconnect(Channel channel) {
  lines_.at(indexOf(channel)).reset();
  if (transaction_ && transaction_->channel == channel) transaction_.reset();
}

void Router::hangUp(const Exchange& exchange) {
  if (changesSubscription(exchange.command)) {
    listener_.dropSubscriptions(exchange.server);
    return;
  }
  queuing_.erase(exchange.server);
  const bool ofGroup = exchange.server == ServerId::lock && servers_->group() != nullptr;
  if (!ofGroup || lastAnswered_ != Channel::none)
    disconnect(ofGroup ? lastAnswered_ : servers_->channelOf(exchange.server));
}

Channel Router::channelToWaitOn(ServerId server, const std::string& key) {
  if (server != ServerId::lock || servers_->group() == nullptr) return servers_->channelOf(server);
  try {
    if (isCluster()) locate(key);
    return LiveServers::channelOfNode(nodeFor(isCluster() ? key : lastKey_));
  } catch (const LabError&) {
    homes_.clear();
    return Channel::none;
  }
}

bool Router::startPop(TaskId task, const Exchange& exchange) {
  if (!servers_->conditions().reaches(worker_, exchange.server)) return false;
  servers_->noteKeysOf(exchange);
  const auto keys = keysOf(exchange.command);
  const Channel channel =
      channelToWaitOn(exchange.server, std::string(keys.empty() ? "" : keys.front()));
  if (channel != Channel::none) listener_.startPop(task, exchange, channel);
  return channel != Channel::none;
}

Router::Hop Router::send(const Exchange& exchange, std::string_view likelyKey) {
  const Command& command = exchange.command;
  const bool listens = changesSubscription(command);
  if (!listens) servers_->noteKeysOf(exchange);
  if (command.is("EXEC") || command.is("DISCARD")) queuing_.erase(exchange.server);
  if (holdsLocks(exchange.server) && !servers_->conditions().reaches(worker_, exchange.server))
    return {Reply::silence()};
  if (listens) {
    // On the lock's own node a message is there as soon as the release has been answered.
    const Channel channel = channelToWaitOn(
        exchange.server,
        std::string(command.is("SSUBSCRIBE") || command.is("SUNSUBSCRIBE") ? command.words().back()
                                                                           : likelyKey));
    return {channel == Channel::none ? Reply::silence() : listener_.subscribe(exchange, channel)};
  }
  if (command.is("MULTI")) queuing_.insert(exchange.server);
  if (exchange.server == ServerId::lock && servers_->group() != nullptr) {
    if (isCluster() && lastKey_.empty()) lastKey_ = likelyKey;
    return sendToGroup(exchange.command);
  }
  const Channel channel = servers_->channelOf(exchange.server);
  Reply reply = askPatiently(connectionTo(channel), exchange.command);
  if (reply.isError()) reply.text = withoutAddress(reply.text);
  return {std::move(reply), channel};
}

Reply Router::ask(const Exchange& exchange) {
  Hop hop = send(exchange);
  for (int hops = 1; hop.redirected && hops < mostHops; ++hops) hop = send(exchange);
  return hop.reply;
}

std::size_t Router::nodeFor(const std::string& key) {
  if (const auto known = homes_.find(key); known != homes_.end()) return known->second;
  const Group& group = *servers_->group();
  // Any node of a Cluster will say where a key lives.
  if (isCluster()) return homes_[key] = guesses_++ % groupSize;
  if (!sentinel_) {
    const std::size_t own = firstSentinel + (indexOf(worker_) + 1) % (groupSize - firstSentinel);
    sentinel_ = std::make_unique<Connection>(group.connect(own));
  }
  return homes_[key] =
             group.nodeAtPort(sentinel_->require(whereIsThePrimary()).items.at(1).number())
                 .value_or(0);
}

/// Asks over a connection of its own, which is no part of the run's record.
void Router::locate(const std::string& key) {
  Connection aside(servers_->workerEndpoint(LiveServers::channelOfNode(nodeFor(key))));
  Hop hop{aside.ask(Command("EXISTS", key))};
  if (hop.reply.isError()) readRedirection(key, hop);
}

Channel Router::channelFor(const Command& command) {
  if (transaction_ && (transaction_->queues || steersTransaction(command)))
    return transaction_->channel;
  // WAIT speaks for the writes of its own connection.
  if (command.is("WAIT") && lastAnswered_ != Channel::none) return lastAnswered_;
  if (isCluster() && command.is("MULTI")) locate(lastKey_);
  return LiveServers::channelOfNode(askedTo_ ? *askedTo_ : nodeFor(lastKey_));
}

Router::Hop Router::sendToGroup(const Command& command) {
  if (const auto keys = keysOf(command); !keys.empty() && isCluster()) lastKey_ = keys.front();
  Channel channel = Channel::none;
  Hop hop{Reply::silence()};
  bool asked = false;
  try {
    channel = channelFor(command);
    asked = askedTo_ || (transaction_ && transaction_->asked && command.is("MULTI"));
    Connection& connection = connectionTo(channel);
    if (asked) connection.require(Command("ASKING"));
    hop = {askPatiently(connection, command), channel};
  } catch (const LabError&) {
    if (channel != Channel::none) disconnect(channel);
  }
  askedTo_.reset();
  lastAnswered_ = hop.channel;
  if (hop.reply.kind == Reply::Kind::silence || hop.reply.text.starts_with("READONLY"))
    homes_.erase(lastKey_);
  if (hop.reply.isError()) readRedirection(lastKey_, hop);
  if (hop.channel != Channel::none) followTransaction(command, asked, hop);
  return hop;
}

void Router::followTransaction(const Command& command, bool asked, Hop& hop) {
  const bool belongs = transaction_ && (transaction_->queues || steersTransaction(command));
  if (belongs && hop.redirected) {
    // Sent on to another node, it would run outside its transaction. So that fails as a whole.
    hop.redirected = false;
    askedTo_.reset();
    disconnect(hop.channel);
  } else if (belongs && (transaction_->queues ? command.is("EXEC") || command.is("DISCARD")
                                              : command.is("UNWATCH"))) {
    transaction_.reset();
  } else if (hop.reply == "OK" && (command.is("WATCH") || command.is("MULTI"))) {
    transaction_ = {hop.channel, asked || (transaction_ && transaction_->asked),
                    command.is("MULTI")};
  }
}

/// "MOVED 8718 127.0.0.1:6380". The node's name takes the place of its address, which no trace
/// holds.
void Router::readRedirection(const std::string& key, Hop& hop) {
  const std::vector<std::string_view> words = split(hop.reply.text, ' ');
  if (words.size() != 3 || (words[0] != "MOVED" && words[0] != "ASK")) return;
  const auto node =
      servers_->group()->nodeAtPort(parseInteger(split(words[2], ':').back()).value_or(0));
  if (!node) return;
  if (words[0] == "ASK") {
    askedTo_ = node;
  } else {
    homes_[key] = *node;
  }
  hop.redirected = true;
  hop.reply.text = fmt::format("{} {} {}", words[0], words[1], Group::nameOf(*node));
}

}  // namespace locklab
