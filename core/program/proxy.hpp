#pragma once

#include <poll.h>

#include <deque>
#include <list>

#include "program/dialogue.hpp"
#include "program/handshakes.hpp"

namespace locklab {

/// What one process of a program takes for its Redis servers: a port of 127.0.0.1 for each. It
/// answers handshakes, and holds every other command until it is given the reply.
class Proxy {
 public:
  Proxy(RehearsalServer& server, int servers);

  Names urls() const;
  bool wasReached() const { return wasReached_; }
  bool hasSubscription() const;
  bool awaitsReply() const;
  void addDescriptors(std::vector<pollfd>& descriptors) const;

  /// Reads what has come, without waiting. False if nothing had.
  bool receive();
  /// Adds the commands that are new or abandoned since the last call.
  void report(ProgramOutput& output);
  void reply(CommandId id, const Reply& reply);
  void deliver(const Reply& message);

  /// The next command has the number 1 again.
  void restartNumbers() { lastId_ = 0; }
  void forgetScripts() { handshakes_.forgetScripts(); }

 private:
  struct Entry {
    Command command;
    std::optional<std::string> bytes;  ///< Its reply, until all before it have theirs.
    CommandId id = CommandId::none;
    bool isMove = false;
  };
  struct Client {
    Descriptor socket;
    ServerId server;
    CommandReader reader;
    Protocol protocol = Protocol::resp2;
    std::deque<Entry> entries;
    /// The verb that made each, in lower case, and its channel.
    std::set<std::pair<std::string, std::string>> subscriptions;
    bool inTransaction = false;
    bool closed = false;
  };
  struct Listener {
    Descriptor socket;
    int port = 0;
  };

  bool acceptClients();
  bool read(Client& client);
  void take(Client& client, const Command& command);
  static void changeSubscriptions(Client& client, const Command& command);
  void trackTransaction(Client& client, const Command& command);
  static void close(Client& client);
  static void flush(Client& client);

  Handshakes handshakes_;
  std::vector<Listener> listeners_;
  std::list<Client> clients_;
  std::uint32_t lastId_ = 0;
  bool wasReached_ = false;
};

}  // namespace locklab
