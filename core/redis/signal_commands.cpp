#include "redis/signal_commands.hpp"

#include <charconv>
#include <cmath>

#include "redis/command_traits.hpp"
#include "redis/keyspace.hpp"

namespace locklab {
namespace {

Command subscriptionTo(std::string_view form, std::string_view channel) {
  if (isAmong(form, {"PSUBSCRIBE", "PUNSUBSCRIBE", "pmessage"}))
    return Command("PSUBSCRIBE", channel);
  return Command(
      isAmong(form, {"SSUBSCRIBE", "SUNSUBSCRIBE", "smessage"}) ? "SSUBSCRIBE" : "SUBSCRIBE",
      channel);
}

}  // namespace

bool subscribes(const Command& command) {
  return isAmong(command.verb(), {"SUBSCRIBE", "PSUBSCRIBE", "SSUBSCRIBE"});
}

bool unsubscribes(const Command& command) {
  return isAmong(command.verb(), {"UNSUBSCRIBE", "PUNSUBSCRIBE", "SUNSUBSCRIBE"});
}

Command subscriptionNamedBy(const Command& command) {
  return subscriptionTo(command.verb(), command.words().back());
}

Command undoing(const Command& subscription) {
  std::string verb(subscription.verb());
  return Command(verb.insert(verb.size() - std::string_view("SUBSCRIBE").size(), "UN"),
                 subscription.words().back());
}

bool isMessage(const Reply& reply) {
  return reply.items.size() >= 3 && reply.items.front().text.ends_with("message");
}

Command subscriptionBehind(const Reply& message) {
  return subscriptionTo(message.items.at(0).text, message.items.at(1).text);
}

bool isBlockingPop(std::string_view verb) {
  return isAmong(
      verb, {"BLPOP", "BRPOP", "BLMOVE", "BRPOPLPUSH", "BLMPOP", "BZPOPMIN", "BZPOPMAX", "BZMPOP"});
}

Millis popTimeoutOf(const Command& pop) {
  const auto words = pop.words();
  if (words.size() < 2) return Millis::max();
  const std::string_view text = isAmong(words[0], {"BLMPOP", "BZMPOP"}) ? words[1] : words.back();
  double seconds = 0;
  std::from_chars(text.data(), text.data() + text.size(), seconds);
  const std::chrono::duration<double> timeout{seconds};
  if (!(seconds > 0) || timeout > longestTtl) return Millis::max();
  return std::max(std::chrono::round<Millis>(timeout), Millis{1});
}

bool standsAlone(const Command& command) {
  return !changesSubscription(command) && !isBlockingPop(command) &&
         !isAmong(command.verb(), {"WATCH", "UNWATCH", "MULTI", "EXEC", "DISCARD", "WAIT"});
}

// Inside a transaction Redis blocks nobody.
Reply popAtOnce(const Command& pop, const std::function<Reply(const Command&)>& ask) {
  if (Reply begun = ask(Command("MULTI")); begun.failed()) return begun;
  Reply queued = ask(pop);
  Reply all = ask(Command("EXEC"));
  if (queued.failed()) return queued;
  return all.items.empty() ? all : all.items.front();
}

}  // namespace locklab
