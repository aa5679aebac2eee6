#include "program/proxy.hpp"

#include <absl/strings/ascii.h>
#include <fmt/format.h>
#include <netinet/in.h>
#include <netinet/tcp.h>
#include <sys/socket.h>
#include <algorithm>

#include "base/language.hpp"
#include "redis/command_traits.hpp"
#include "redis/signal_commands.hpp"

namespace locklab {
namespace {

void switchOn(const Descriptor& socket, int option) {
  constexpr int on = 1;
  setsockopt(socket.get(), IPPROTO_TCP, option, &on, sizeof on);
}

}  // namespace

Proxy::Proxy(RehearsalServer& server, int servers) : handshakes_(server) {
  while (std::ssize(listeners_) < servers) {
    Descriptor listening(socket(AF_INET, SOCK_STREAM | SOCK_CLOEXEC | SOCK_NONBLOCK, 0),
                         "make a socket");
    sockaddr_in address{.sin_family = AF_INET, .sin_addr = {htonl(INADDR_LOOPBACK)}};
    auto* any = std::bit_cast<sockaddr*>(&address);
    socklen_t size = sizeof address;
    if (bind(listening.get(), any, size) != 0 || listen(listening.get(), SOMAXCONN) != 0 ||
        getsockname(listening.get(), any, &size) != 0)
      throw LabError(translated("cannot open a port for the program: {}", systemError()));
    listeners_.push_back({std::move(listening), ntohs(address.sin_port)});
  }
}

Names Proxy::urls() const {
  Names all;
  for (const Listener& each : listeners_)
    all.push_back(fmt::format("redis://127.0.0.1:{}", each.port));
  return all;
}

bool Proxy::hasSubscription() const {
  return std::ranges::any_of(clients_,
                             [](const Client& each) { return !each.subscriptions.empty(); });
}

bool Proxy::awaitsReply() const {
  return std::ranges::any_of(clients_, [](const Client& each) { return !each.entries.empty(); });
}

void Proxy::addDescriptors(std::vector<pollfd>& descriptors) const {
  for (const Listener& listener : listeners_)
    descriptors.push_back({listener.socket.get(), POLLIN});
  for (const Client& client : clients_) descriptors.push_back({client.socket.get(), POLLIN});
}

bool Proxy::receive() {
  bool any = acceptClients();
  for (Client& client : clients_) any = read(client) || any;
  return any;
}

bool Proxy::acceptClients() {
  constexpr std::size_t mostClients = 256;
  const std::size_t before = clients_.size();
  for (int number = 1; const Listener& listener : listeners_) {
    for (int fd = 0; (fd = accept4(listener.socket.get(), nullptr, nullptr, SOCK_CLOEXEC)) >= 0;) {
      clients_.push_back({Descriptor(fd, "accept"), lockServer(number)});
      switchOn(clients_.back().socket, TCP_NODELAY);
      constexpr timeval patience{Connection::patience.count(), 0};
      setsockopt(fd, SOL_SOCKET, SO_SNDTIMEO, &patience, sizeof patience);
      wasReached_ = true;
    }
    ++number;
  }
  if (clients_.size() > mostClients)
    throw LabError(translated("it has more than {} connections open", mostClients));
  return clients_.size() > before;
}

bool Proxy::read(Client& client) {
  if (client.closed) return false;
  std::array<char, 16384> bytes;  // NOLINT(*-member-init): recv fills it
  const ssize_t size = recv(client.socket.get(), bytes.data(), bytes.size(), MSG_DONTWAIT);
  if (size < 0 && (errno == EAGAIN || errno == EINTR)) return false;
  if (size <= 0) {
    close(client);
    return true;
  }
  // Or the client's kernel would hold its next bytes back for a real 40 ms.
  switchOn(client.socket, TCP_QUICKACK);
  client.reader.feed({bytes.data(), static_cast<std::size_t>(size)});
  while (const std::optional<Command> command = client.reader.next()) take(client, *command);
  flush(client);
  return true;
}

void Proxy::take(Client& client, const Command& command) {
  constexpr std::size_t mostWaiting = 1000;
  if (client.entries.size() >= mostWaiting)
    throw LabError(translated("it has sent {} commands without waiting for a reply", mostWaiting));
  if (changesSubscription(command)) {
    changeSubscriptions(client, command);
    return;
  }
  auto sorted = handshakes_.sort(command, client.protocol);
  if (const auto* reply = std::get_if<Reply>(&sorted)) {
    client.entries.push_back({command, encodedReply(command, *reply, client.protocol)});
    return;
  }
  trackTransaction(client, command);
  auto& move = std::get<Command>(sorted);
  // Libraries differ in case, and a run should read like any other.
  const auto views = move.words();
  Names words(views.begin(), views.end());
  words[0] = absl::AsciiStrToUpper(words[0]);
  client.entries.push_back({.command = Command::fromWords(words), .isMove = true});
}

/// Each channel gets its own confirmation, so each is a command of its own.
void Proxy::changeSubscriptions(Client& client, const Command& command) {
  std::string verb = lowered(command.verb());
  const std::size_t negation = verb.find("un");
  if (negation != std::string::npos) verb.erase(negation, 2);
  const auto words = command.words();
  Names channels(words.begin() + 1, words.end());
  for (const auto& [madeBy, channel] : client.subscriptions) {
    if (words.size() == 1 && madeBy == verb) channels.push_back(channel);
  }
  for (const std::string& channel : channels) {
    if (negation == std::string::npos) client.subscriptions.emplace(verb, channel);
    if (negation != std::string::npos) client.subscriptions.erase({verb, channel});
    client.entries.push_back(
        {.command = Command(absl::AsciiStrToUpper(std::string(command.verb())), channel),
         .isMove = true});
  }
  if (!channels.empty()) return;
  const Reply none{Reply::Kind::array,
                   {},
                   {{Reply::Kind::string, lowered(command.verb())}, {}, Reply::ofNumber(0)}};
  client.entries.push_back({command, encodedPush(none, client.protocol)});
}

/// A worker has one connection to each real server, so its transactions must not overlap.
void Proxy::trackTransaction(Client& client, const Command& command) {
  if (isAmong(command.verb(), {"EXEC", "DISCARD", "UNWATCH"})) client.inTransaction = false;
  if (!isAmong(command.verb(), {"WATCH", "MULTI"})) return;
  client.inTransaction = true;
  const auto rivals = std::ranges::count_if(clients_, [&](const Client& other) {
    return other.inTransaction && other.server == client.server;
  });
  if (rivals > 1) {
    throw LabError(translated(
        "it has transactions open on two connections at once, which the lab cannot follow"));
  }
}

void Proxy::close(Client& client) {
  client.closed = true;
  client.socket.close();
  // What a server does for a client that has gone.
  for (const char* verb : {"UNSUBSCRIBE", "PUNSUBSCRIBE", "SUNSUBSCRIBE"})
    changeSubscriptions(client, Command(verb));
  if (std::exchange(client.inTransaction, false))
    client.entries.push_back({.command = Command("UNWATCH"), .isMove = true});
}

void Proxy::flush(Client& client) {
  std::string bytes;
  bool quits = false;
  for (; !client.entries.empty() && !client.entries.front().isMove; client.entries.pop_front()) {
    bytes += client.entries.front().bytes.value_or("");
    quits = quits || client.entries.front().command.is("QUIT");
  }
  if (!bytes.empty()) send(client.socket.get(), bytes.data(), bytes.size(), MSG_NOSIGNAL);
  if (quits) close(client);
}

void Proxy::report(ProgramOutput& output) {
  // In an order that does not depend on which connection was read first.
  clients_.sort([](const Client& one, const Client& other) { return one.server < other.server; });
  for (Client& client : clients_) {
    CommandId before = CommandId::none;
    for (Entry& entry : client.entries) {
      if (!entry.isMove) continue;
      if (entry.id == CommandId::none) {
        entry.id = static_cast<CommandId>(++lastId_);
        output.commands.push_back({entry.id, client.server, entry.command, before});
      }
      if (client.closed) output.abandoned.push_back(entry.id);
      before = entry.id;
    }
  }
  clients_.remove_if([](const Client& client) { return client.closed; });
  output.subscribes = hasSubscription();
}

void Proxy::reply(CommandId id, const Reply& reply) {
  for (Client& client : clients_) {
    const auto entry = std::ranges::find_if(
        client.entries, [&](const Entry& each) { return each.isMove && each.id == id; });
    if (entry == client.entries.end()) continue;
    entry->isMove = false;
    if (reply.kind == Reply::Kind::silence) {
      client.subscriptions.clear();
      client.inTransaction = false;
      close(client);
      return;
    }
    entry->bytes = changesSubscription(entry->command) && !reply.isError()
                       ? encodedPush(reply, client.protocol)
                       : encodedReply(entry->command, reply, client.protocol);
    flush(client);
  }
}

void Proxy::deliver(const Reply& message) {
  if (message.items.size() < 2) return;
  // "pmessage" is for "psubscribe", and names its pattern where the others name their channel.
  const std::string& kind = message.items[0].text;
  const std::pair subscription(kind.substr(0, kind.find("message")) + "subscribe",
                               message.items[1].text);
  for (Client& client : clients_) {
    if (!client.subscriptions.contains(subscription)) continue;
    client.entries.push_front({Command("PUSH"), encodedPush(message, client.protocol)});
    flush(client);
  }
}

}  // namespace locklab
