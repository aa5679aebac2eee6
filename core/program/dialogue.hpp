#pragma once

#include <optional>

#include "model/ids.hpp"
#include "redis/command.hpp"
#include "redis/reply.hpp"

// What passes between the lab and one process of a program. Its tokens stand as placeholders here,
// so two processes that do the same thing give equal values.
namespace locklab {

/// Counts the commands of one worker from 1.
enum class CommandId : std::uint32_t { none = 0, last = UINT32_MAX };

/// A command that the program has sent, and that is a move.
struct SentCommand {
  CommandId id = CommandId::none;
  ServerId server = ServerId::lock;
  Command command;
  /// The one before it on its connection, if that still has no reply.
  CommandId follows = CommandId::none;

  bool operator==(const SentCommand&) const = default;
};

struct ProgramInput {
  enum class Kind : std::uint8_t {
    line,     ///< `content.text`, on its standard input.
    reply,    ///< To `command`. Silence closes the connection.
    message,  ///< For one of its subscriptions.
    time,     ///< Nothing else.
  };

  Kind kind = Kind::time;
  Reply content;
  CommandId command = CommandId::none;
  Millis at{};  ///< Since the worker's first input.
  /// It was frozen until then, so its timers run out late, and after this input.
  bool afterStall = false;
};

/// All that it did before it was idle again.
struct ProgramOutput {
  std::vector<SentCommand> commands;
  std::vector<CommandId> abandoned;  ///< Their connection has closed.
  Names answers;
  Names log;
  bool subscribes = false;  ///< It has a subscription now.

  bool acts() const { return !commands.empty() || !abandoned.empty() || !answers.empty(); }
  bool actsLike(const ProgramOutput& other) const {
    return commands == other.commands && abandoned == other.abandoned && answers == other.answers;
  }
};

/// What it does next if nothing comes, and when.
struct TimedOutput {
  Millis at{};
  ProgramOutput output;
};

/// One worker's process, or the memory of one.
class Dialogue {
 public:
  Dialogue() = default;
  Dialogue(const Dialogue&) = delete;
  Dialogue& operator=(const Dialogue&) = delete;
  virtual ~Dialogue() = default;

  /// All methods throw LabError if the program misbehaves.
  virtual ProgramOutput give(const ProgramInput& input) = 0;
  /// When it may next act by itself, if that is within `horizon` of its last input.
  virtual std::optional<Millis> nextTimer(Millis horizon) = 0;
  /// Equal for two dialogues only if their futures are the same.
  virtual std::string memory() const { return {}; }
};

}  // namespace locklab
