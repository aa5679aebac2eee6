#pragma once

#include <memory>
#include <optional>

#include "redis/command.hpp"
#include "redis/reply.hpp"

struct redisReader;

// The server's side of the Redis protocol.
namespace locklab {

enum class Protocol : std::uint8_t { resp2, resp3 };

/// Cuts what a client sends into commands.
class CommandReader {
 public:
  CommandReader();

  void feed(std::string_view bytes);
  /// Throws LabError if it is not the Redis protocol.
  std::optional<Command> next();

 private:
  std::unique_ptr<redisReader, void (*)(redisReader*)> reader_;
  std::optional<bool> isInline_;  ///< It sends lines, as one types them into telnet.
  std::string lines_;
};

/// The lab talks RESP2 to its servers. RESP3 gives some commands' replies another type.
std::string encodedReply(const Command& command, const Reply& reply, Protocol protocol);
/// A message, or a confirmation of SUBSCRIBE.
std::string encodedPush(const Reply& reply, Protocol protocol);

}  // namespace locklab
