#pragma once

#include <functional>

#include "redis/command.hpp"
#include "redis/reply.hpp"

// The commands with which a client waits for a signal: subscriptions and blocking pops.
namespace locklab {

/// SUBSCRIBE, PSUBSCRIBE or SSUBSCRIBE
bool subscribes(const Command& command);
bool unsubscribes(const Command& command);
inline bool changesSubscription(const Command& command) {
  return subscribes(command) || unsubscribes(command);
}
/// The SUBSCRIBE, in capitals, that either kind of command is about.
Command subscriptionNamedBy(const Command& command);

Command undoing(const Command& subscription);

/// As opposed to a confirmation, or any other reply on a subscriber's connection.
bool isMessage(const Reply& reply);
/// The command that has asked for this message.
Command subscriptionBehind(const Reply& message);

/// BLPOP and its like.
bool isBlockingPop(std::string_view verb);
inline bool isBlockingPop(const Command& command) {
  return isBlockingPop(command.verb());
}
/// `Millis::max()` if it waits for ever.
Millis popTimeoutOf(const Command& pop);
/// What the server answers to a blocking pop that may not wait: nil if it would have blocked.
Reply popAtOnce(const Command& pop, const std::function<Reply(const Command&)>& ask);

/// Whether it would do the same on a connection of its own, which closes as soon as it has run.
bool standsAlone(const Command& command);

}  // namespace locklab
