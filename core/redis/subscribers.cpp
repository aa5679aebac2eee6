#include "redis/subscribers.hpp"

#include <utility>

#include "base/errors.hpp"
#include "base/language.hpp"
#include "redis/key_notices.hpp"
#include "redis/signal_commands.hpp"

namespace locklab {

// The server may see a closed socket only after another client's next command.
Subscriber::~Subscriber() {
  try {
    exchange(Command("QUIT"));
    connection_.receive();
  } catch (const std::exception&) {
    return;  // The server has closed the connection, as it was asked to.
  }
}

Reply Subscriber::ask(const Command& command) {
  // Each channel would have a confirmation of its own.
  if (command.words().size() != 2)
    throw LabError(translated("the lab takes {} with exactly one channel", command.verb()));
  return exchange(command);
}

Reply Subscriber::exchange(const Command& command) {
  Reply reply = connection_.ask(command);
  for (; isMessage(reply); reply = connection_.receive()) keep(std::move(reply));
  return reply;
}

// The lab turns these notices on for itself, and only at times.
void Subscriber::keep(Reply message) {
  const Reply& channel = message.items.at(message.items.size() - 2);
  if (!channel.text.starts_with(KeyNotices::keyNoticeChannel))
    messages_.push_back(std::move(message));
}

std::vector<Reply> Subscriber::takeArrived() {
  for (Reply& reply : connection_.drain()) {
    if (isMessage(reply)) keep(std::move(reply));
  }
  return std::exchange(messages_, {});
}

std::vector<Reply> Subscriber::takeAll() {
  exchange(Command("PING"));
  return std::exchange(messages_, {});
}

}  // namespace locklab
