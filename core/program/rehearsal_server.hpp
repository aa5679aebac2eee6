#pragma once

#include <map>
#include <mutex>

#include "model/ids.hpp"
#include "redis/server.hpp"

namespace locklab {

/// A real server for all that a program sends outside a run: its handshakes, and the rounds in
/// which the lab gets to know it. Any thread may use it.
class RehearsalServer {
 public:
  explicit RehearsalServer(const ServerProgram& program);

  /// The same command always gets the same reply, so that processes cannot differ by it.
  Reply answerHandshake(const Command& command);
  /// Each of the lock's servers is a database here. No key expires, as the clock stands still.
  Reply ask(ServerId server, const Command& command);
  void clear();

 private:
  std::mutex mutex_;
  LabClock clock_;
  Server server_;
  std::unique_ptr<Connection> worker_;
  ServerId selected_ = ServerId::lock;
  std::map<std::string, Reply> handshakes_;
};

}  // namespace locklab
