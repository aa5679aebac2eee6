#include "redis/server.hpp"

#include <arpa/inet.h>
#include <fmt/format.h>
#include <sys/mman.h>

#include <cstdlib>

#include "base/embedded.hpp"
#include "redis/clock_page.hpp"

namespace locklab {
namespace {

namespace fs = std::filesystem;

// An allow-list, because taking away @admin would still leave FLUSHALL and MIGRATE.
constexpr std::string_view workerRights =
    "~* &* -@all +@string +@hash +@list +@set +@sortedset +@bitmap +@transaction "
    "+del +unlink +exists +type +rename +renamenx +persist +ttl +pttl +expire +pexpire +expireat "
    "+pexpireat +expiretime +pexpiretime +eval +time +ping +echo +publish -@blocking -@dangerous";

fs::path locateServer(const ServerProgram& program) {
  const auto runnable = [](const fs::path& path) {
    return access(path.c_str(), X_OK) == 0 && !fs::is_directory(path);
  };
  if (program.path.find('/') != std::string::npos) {
    if (runnable(program.path)) return fs::absolute(program.path);
    throw LabError(fmt::format("no redis-server at {}: there is no such program", program.path));
  }
  const char* searched = secure_getenv("PATH");
  for (const std::string_view folder : split(searched != nullptr ? searched : "", ':')) {
    const fs::path candidate = fs::path(folder) / program.path;
    if (!folder.empty() && runnable(candidate)) return fs::absolute(candidate);
  }
  throw LabError(fmt::format(
      "{} is not on PATH: install Redis 7 or later, or give its path with --redis-server",
      program.path));
}

int freePort() {
  const Descriptor probe(socket(AF_INET, SOCK_STREAM | SOCK_CLOEXEC, 0), "open a socket");
  sockaddr_in address{.sin_family = AF_INET, .sin_addr = {htonl(INADDR_LOOPBACK)}};
  socklen_t size = sizeof address;
  auto* generic = reinterpret_cast<sockaddr*>(&address);
  if (bind(probe.get(), generic, size) != 0 || getsockname(probe.get(), generic, &size) != 0) {
    throw LabError("cannot find a free port on 127.0.0.1: " + systemError());
  }
  return ntohs(address.sin_port);
}

Descriptor memoryFile(std::string_view bytes) {
  Descriptor file(memfd_create("locklab", MFD_CLOEXEC), "make a file in memory");
  if (!file.writeAll(bytes) || lseek(file.get(), 0, SEEK_SET) != 0) {
    throw LabError("cannot write a file in memory: " + systemError());
  }
  return file;
}

/// Lasts only while a server starts. The server keeps it as its working folder, but once it is
/// removed nothing can be written there, and nothing is left even after kill -9.
class StartFolder {
 public:
  StartFolder() {
    std::error_code missing;
    path_ = fs::temp_directory_path(missing) / "locklab-XXXXXX";
    if (missing || mkdtemp(path_.data()) == nullptr) {
      throw LabError("cannot make a temporary folder (see TMPDIR): " +
                     (missing ? missing.message() : systemError()));
    }
  }
  StartFolder(const StartFolder&) = delete;
  StartFolder& operator=(const StartFolder&) = delete;
  ~StartFolder() {
    std::error_code ignored;
    fs::remove_all(path_, ignored);
  }
  const std::string& path() const { return path_; }

 private:
  std::string path_;
};

}  // namespace

std::future<std::unique_ptr<Server>> startServer(const ServerProgram& program, LabClock* clock) {
  return std::async(std::launch::async,
                    [program, clock] { return std::make_unique<Server>(program, clock); });
}

Server::Server(const ServerProgram& program, LabClock* clock) {
  adminEndpoint_.password = randomHex(32);
  workerEndpoint_.user = "worker";
  workerEndpoint_.password = randomHex(32);
  start(locateServer(program), clock);
  admin_ = std::make_unique<Connection>(adminEndpoint_);
  if (clock != nullptr) proveClock(program, *clock);
}

void Server::start(const fs::path& program, const LabClock* clock) {
  constexpr int mostTries = 5;
  const StartFolder folder;
  const Descriptor library = memoryFile(findEmbedded("clock.so").value_or(""));
  for (int tries = 1;; ++tries) {
    adminEndpoint_.port = workerEndpoint_.port = freePort();
    // Given on standard input, which keeps the passwords off the command line and the disk.
    const Descriptor configuration = memoryFile(fmt::format(
        "bind 127.0.0.1\nport {}\nsave \"\"\nappendonly no\nmaxmemory 512mb\n"
        "proto-max-bulk-len 4mb\nenable-debug-command local\nbusy-reply-threshold 60000\n"
        // That thread sleeps until a time that it takes from the lab clock, and so would spin.
        "jemalloc-bg-thread no\n"
        "requirepass {}\nuser worker on >{} {}\n",
        adminEndpoint_.port, adminEndpoint_.password, workerEndpoint_.password, workerRights));
    Launch launch{program, {"-"}, {"LC_ALL=C"}, folder.path(), configuration.get()};
    if (const char* libraries = secure_getenv("LD_LIBRARY_PATH")) {
      launch.environment.push_back(fmt::format("LD_LIBRARY_PATH={}", libraries));
    }
    if (clock != nullptr) {
      launch.inherited = {clock->pageFd(), library.get()};
      launch.environment.push_back(fmt::format("LD_PRELOAD=/proc/self/fd/{}", clockPageFd + 1));
    }
    process_ = std::make_unique<ChildProcess>(std::move(launch));
    if (process_->awaitOutput("eady to accept connections", std::chrono::seconds(10))) return;

    // Another program may have taken the port since it was found free.
    const std::string log = process_->output();
    if (tries < mostTries && log.find("Address already in use") != std::string::npos) continue;
    const std::string_view lastLine = split(trimmed(log), '\n').back();
    throw LabError(fmt::format("{} did not start as a server of Redis 7 or later: {}",
                               program.string(),
                               lastLine.empty() ? "it printed nothing" : printable(lastLine)));
  }
}

void Server::proveClock(const ServerProgram& program, LabClock& clock) {
  // Left on, Redis 8 may expire a key at its deadline instead of one millisecond after it.
  admin_->require(Command("DEBUG", "SET-ACTIVE-EXPIRE", 0));
  const auto remainingAt = [&](int ms) {
    clock.set(Millis{ms});
    return admin_->require(Command("PTTL", "proof")).number();
  };
  clock.set(Millis{0});
  admin_->require(Command("SET", "proof", 1, "PX", 5000));
  const bool follows = remainingAt(1234) == 3766 && remainingAt(5000) == 0 && remainingAt(5001) < 0;
  clock.set(Millis{0});
  if (!follows) {
    throw LabError(
        fmt::format("{} does not follow the lab clock, so it can run Live but not Step or Check",
                    program.path));
  }
}

}  // namespace locklab
