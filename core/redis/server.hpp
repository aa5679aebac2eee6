#pragma once

#include <future>
#include <memory>

#include "redis/child_process.hpp"
#include "redis/connection.hpp"
#include "redis/lab_clock.hpp"

namespace locklab {

/// The redis-server to run: a path, or a name to look up on PATH.
struct ServerProgram {
  std::string path = "redis-server";
};

/// A private redis-server on 127.0.0.1 that lives as long as this object.
class Server {
 public:
  /// With a clock, the server is proven to follow it. Throws LabError.
  Server(const ServerProgram& program, LabClock* clock);

  /// May do anything; for the lab's own housekeeping.
  const Endpoint& adminEndpoint() const { return adminEndpoint_; }
  /// May read and write keys and run scripts, and nothing else.
  const Endpoint& workerEndpoint() const { return workerEndpoint_; }
  Connection& admin() { return *admin_; }
  pid_t pid() const { return process_->pid(); }

 private:
  void start(const std::filesystem::path& program, const LabClock* clock);
  void proveClock(const ServerProgram& program, LabClock& clock);

  Endpoint adminEndpoint_;
  Endpoint workerEndpoint_;
  std::unique_ptr<ChildProcess> process_;
  std::unique_ptr<Connection> admin_;
};

/// Starts a server in the background, so that several can start at once.
std::future<std::unique_ptr<Server>> startServer(const ServerProgram& program, LabClock* clock);

}  // namespace locklab
