#pragma once

#include <memory>
#include <span>
#include <vector>

#include "redis/command.hpp"
#include "redis/endpoint.hpp"
#include "redis/reply.hpp"

struct redisContext;

namespace locklab {

/// An error from Redis, without the address that a redirection names.
std::string withoutAddress(const std::string& error);

/// A blocking connection. Every method throws LabError when the server is gone or silent. No
/// message names its address, as messages end up in traces and handouts.
class Connection {
 public:
  /// A server that takes longer than this over one reply counts as hung.
  static constexpr std::chrono::seconds patience{4};

  explicit Connection(const Endpoint& endpoint);

  /// An error reply is returned like any other.
  Reply ask(const Command& command);
  /// An error reply throws.
  Reply require(const Command& command);
  /// Sends the commands in one go. An error reply throws.
  std::vector<Reply> requireAll(std::span<const Command> commands);
  /// The same, where an error reply is returned like any other.
  std::vector<Reply> askAll(std::span<const Command> commands);

  /// False if nothing has come from the server within that time.
  bool awaitInput(Millis time);
  void send(const Command& command) { write(command.wire()); }
  Reply receive();
  /// Whatever the server has pushed so far, without waiting.
  std::vector<Reply> drain();
  /// To wait for input on several connections at once.
  int descriptor() const;

 private:
  void write(std::string_view bytes);

  Reply accepted(const Command& command, Reply reply) const;
  [[noreturn]] void lost() const;

  std::unique_ptr<redisContext, void (*)(redisContext*)> context_;
};

}  // namespace locklab
