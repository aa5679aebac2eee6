#pragma once

#include "program/proxy.hpp"
#include "program/spawn.hpp"
#include "program/tokens.hpp"

namespace locklab {

/// What a program is told in its environment.
struct ProgramSettings {
  Millis lease{};
  Millis retry{};
  Millis wait{};
  int permits = 1;

  auto operator<=>(const ProgramSettings&) const = default;
};

/// How to start a program.
struct ProgramPlan {
  std::string command;
  int servers = 1;
  ServerProgram redis;
  /// How long, in real time, a process may be busy with one input.
  Millis patience{20'000};
};

/// The program has broken the protocol. The message ends with the last lines of its log.
class ProgramError : public LabError {
 public:
  using LabError::LabError;
};

/// The standard streams and the proxy of one process.
class ProgramIo {
 public:
  ProgramIo(const ProgramPlan& plan, ProgramSettings settings, RehearsalServer& server);

  const ShellCommand& command() const { return command_; }
  /// Call once the process has its own copies of the streams.
  void started();
  Proxy& proxy() { return proxy_; }

  /// Reads what has come, without waiting. False if nothing had.
  bool receive();
  /// Until something may have come.
  void wait(Instant longest) const;
  bool outputHasEnded() const { return output_.reading.get() < 0; }

  /// From here on it is a new worker, with new tokens.
  void beginWorker();
  void give(const ProgramInput& input);
  ProgramOutput takeOutput(const TokenPlaces& places);
  /// The line that it has yet to answer, or empty.
  const std::string& unanswered() const { return unanswered_; }

  /// `why` is a whole sentence.
  [[noreturn]] void fail(const std::string& why) const;
  [[noreturn]] void failForNoAnswer() const;

 private:
  bool readLines(Descriptor& stream, std::string& partial, bool mayAnswer);
  void takeLine(std::string_view line, bool mayAnswer);

  Proxy proxy_;
  Pipe input_ = Pipe::make();
  Pipe output_ = Pipe::make();
  Pipe errors_ = Pipe::make();
  ShellCommand command_;
  std::string partialOutput_;
  std::string partialErrors_;
  TokenTable tokens_;
  ProgramOutput untaken_;
  std::deque<std::string> lastOfLog_;
  std::string unanswered_;
};

}  // namespace locklab
