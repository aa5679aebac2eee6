#pragma once

#include <future>
#include <memory>
#include <optional>

#include "base/descriptor.hpp"
#include "redis/child_process.hpp"
#include "redis/connection.hpp"
#include "redis/lab_clock.hpp"

namespace locklab {

/// The redis-server to run: a path, or a name to look up on PATH. Where the usual name is not
/// there, valkey-server will do.
struct ServerProgram {
  std::string path = "redis-server";
};

/// How a server differs from a plain one that keeps nothing.
struct ServerPlan {
  std::string configuration;  ///< More lines of redis.conf.
  std::string password;       ///< The administrator's, where servers must share it.
  bool onDisk = false;        ///< It needs a folder to write in.
  bool inCluster = false;
  bool isSentinel = false;  ///< `configuration` is then that of a Sentinel.
};

/// A port of 127.0.0.1 that no other program is given, even while its server is down.
class ReservedPort {
 public:
  ReservedPort();
  int number() const { return number_; }

 private:
  Descriptor socket_;
  int number_ = 0;
};

/// A private temporary folder, removed with this object.
class PrivateFolder {
 public:
  PrivateFolder();
  PrivateFolder(const PrivateFolder&) = delete;
  PrivateFolder& operator=(const PrivateFolder&) = delete;
  ~PrivateFolder();
  std::filesystem::path path() const { return path_; }

 private:
  std::string path_;
};

/// A private redis-server on 127.0.0.1 that lives no longer than this object.
class Server {
 public:
  /// With a clock, the server is proven to follow it. Throws LabError.
  Server(const ServerProgram& program, LabClock* clock, ServerPlan plan = {});

  /// As kill -9 does.
  void stop();
  /// Again, on the same port and with whatever it had written.
  void start();
  bool isUp() const { return process_ != nullptr; }

  /// May do anything; for the lab's own housekeeping.
  const Endpoint& adminEndpoint() const { return adminEndpoint_; }
  /// May read and write keys and run scripts, and nothing else.
  const Endpoint& workerEndpoint() const { return workerEndpoint_; }
  Connection& admin() { return *admin_; }
  pid_t pid() const { return process_->pid(); }
  int port() const { return port_.number(); }
  int busPort() const { return busPort_ ? busPort_->number() : 0; }
  /// Empty unless its plan is on disk.
  std::filesystem::path folder() const { return folder_ ? folder_->path() : ""; }

 private:
  std::string configuration() const;
  void proveClock(const ServerProgram& program);

  std::filesystem::path program_;
  LabClock* clock_;
  ServerPlan plan_;
  ReservedPort port_;
  std::unique_ptr<ReservedPort> busPort_;
  std::unique_ptr<PrivateFolder> folder_;
  Endpoint adminEndpoint_;
  Endpoint workerEndpoint_;
  std::unique_ptr<ChildProcess> process_;
  std::unique_ptr<Connection> admin_;
};

/// Starts a server in the background, so that several can start at once.
std::future<std::unique_ptr<Server>> startServer(const ServerProgram& program, LabClock* clock,
                                                 ServerPlan plan = {});

/// What a server may hold.
constexpr std::string_view usualMaxmemory = "512mb";

}  // namespace locklab
