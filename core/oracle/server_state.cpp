#include "oracle/server_state.hpp"

#include <algorithm>

#include "redis/signal_commands.hpp"

namespace locklab {
namespace {

void sortSubscriptions(std::vector<Subscription>& all) {
  std::ranges::sort(
      all, {}, [](const Subscription& each) { return std::tie(each.worker, each.command.wire()); });
}

void trackSubscription(std::vector<Subscription>& all, WorkerId worker, const Command& command) {
  const bool ends = unsubscribes(command);
  // Each has one spelling, whatever case its client wrote it in.
  const Subscription named{worker, subscriptionNamedBy(command)};
  std::erase(all, named);
  if (!ends) all.push_back(named);
  sortSubscriptions(all);
}

}  // namespace

bool Transaction::inMulti() const {
  return std::ranges::any_of(commands, [](const Command& command) { return command.is("MULTI"); });
}

void ServerState::track(WorkerId worker, const Command& command, const Reply& reply) {
  if (changesSubscription(command)) {
    if (!reply.failed()) trackSubscription(subscriptions, worker, command);
    return;
  }
  auto open = std::ranges::find(transactions, worker, &Transaction::worker);
  const bool queuing = open != transactions.end() && open->inMulti();
  if (queuing ? command.is("EXEC") || command.is("DISCARD") : command.is("UNWATCH")) {
    dropTransactionOf(worker);
  } else if (queuing || (reply.ok() && (command.is("WATCH") || command.is("MULTI")))) {
    if (open == transactions.end()) open = transactions.insert(open, {worker});
    if (queuing || std::ranges::count(open->commands, command) == 0)
      open->commands.push_back(command);
  }
}

void ServerState::dropTransactionOf(WorkerId worker) {
  std::erase_if(transactions, [&](const Transaction& open) { return open.worker == worker; });
}

void ServerState::dropSubscriptionsOf(WorkerId worker) {
  std::erase_if(subscriptions, [&](const Subscription& each) { return each.worker == worker; });
}

bool ServerState::queuesFor(WorkerId worker) const {
  const auto open = std::ranges::find(transactions, worker, &Transaction::worker);
  return open != transactions.end() && open->inMulti();
}

void ServerState::rename(const Renaming& renaming) {
  rewrite([&](std::string_view text) { return renaming.applied(std::string(text)); });
  for (Transaction& open : transactions) renaming.apply(open.worker);
  for (Subscription& each : subscriptions) renaming.apply(each.worker);
  sortSubscriptions(subscriptions);
}

void ServerState::rewrite(const std::function<std::string(std::string_view)>& rewritten) {
  for (KeyState& key : keys) {
    key.name = rewritten(key.name);
    for (std::string& item : key.items) item = rewritten(item);
    if (key.type == "set") std::ranges::sort(key.items);
  }
  std::ranges::sort(keys, {}, &KeyState::name);
  for (Transaction& open : transactions) {
    for (Command& command : open.commands) command = rewrittenBy(rewritten, command);
  }
  for (Subscription& each : subscriptions) each.command = rewrittenBy(rewritten, each.command);
  sortSubscriptions(subscriptions);
}

Command rewrittenBy(const std::function<std::string(std::string_view)>& rewritten,
                    const Command& command) {
  Names words;
  for (const std::string_view word : command.words()) words.push_back(rewritten(word));
  return Command::fromWords(words);
}

void appendFingerprint(std::string& text, const Keyspace& keys) {
  for (const KeyState& key : keys) {
    appendCounted(text, key.name);
    text.append(key.type, 0, 2).append(std::to_string(key.ttl.value_or(Millis{-1}).count())) += '=';
    for (const std::string& item : key.items) appendCounted(text, item);
    text += ';';
  }
}

void ServerState::appendFingerprint(std::string& text) const {
  locklab::appendFingerprint(text, keys);
  for (const Transaction& open : transactions) {
    text.append(open.dirty ? "D" : "T").append(markedToken(indexOf(open.worker)));
    for (const Command& command : open.commands) text += command.wire();
  }
  for (const Subscription& each : subscriptions)
    text.append("S").append(markedToken(indexOf(each.worker))).append(each.command.wire());
  for (const std::string& script : scripts) appendCounted(text, script);
  text += '|';
}

void appendCounted(std::string& text, std::string_view piece) {
  text.append(std::to_string(piece.size())).append(":").append(piece);
}

}  // namespace locklab
