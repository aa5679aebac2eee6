#pragma once

#include <set>
#include <variant>

#include "program/rehearsal_server.hpp"
#include "program/resp.hpp"

namespace locklab {

/// Sorts the commands of one process into handshakes, which it answers, and moves. Loading a script
/// or a function is a handshake, and calling one becomes an EVAL of its text.
class Handshakes {
 public:
  explicit Handshakes(RehearsalServer& server) : server_(&server) {}

  /// The reply to a handshake, or else the command that the lab is to send. HELLO sets `protocol`.
  std::variant<Reply, Command> sort(const Command& command, Protocol& protocol);
  /// As a server does when it restarts.
  void forgetScripts();

 private:
  Reply hello(const Names& words, Protocol& protocol);
  std::variant<Reply, Command> callScript(Names words);
  std::variant<Reply, Command> callFunction(Names words);
  Reply manageScripts(const Names& words);
  Reply loadScript(const std::string& lua);
  Reply loadLibrary(const std::string& lua);

  RehearsalServer* server_;
  std::map<std::string, std::string> scripts_;    ///< By SHA-1.
  std::map<std::string, std::string> functions_;  ///< The text of each one's library.
};

}  // namespace locklab
