#include "redis/server.hpp"

#include <arpa/inet.h>
#include <fmt/format.h>
#include <sys/mman.h>

#include <cstdlib>

#include "base/embedded.hpp"
#include "base/files.hpp"
#include "base/language.hpp"
#include "redis/clock_page.hpp"

namespace locklab {
namespace {

namespace fs = std::filesystem;

// An allow-list, because taking away @admin would still leave FLUSHALL and MIGRATE.
constexpr std::string_view workerRights =
    "~* &* -@all +@string +@hash +@list +@set +@sortedset +@bitmap +@transaction "
    "+del +unlink +exists +type +rename +renamenx +persist +ttl +pttl +expire +pexpire +expireat "
    "+pexpireat +expiretime +pexpiretime +eval +time +ping +echo +publish +spublish -@blocking "
    "-@dangerous";

fs::path locateServer(const ServerProgram& program) {
  const auto runnable = [](const fs::path& path) {
    return access(path.c_str(), X_OK) == 0 && !fs::is_directory(path);
  };
  if (program.path.find('/') != std::string::npos) {
    if (runnable(program.path)) return fs::absolute(program.path);
    throw LabError(translated("no redis-server at {}: there is no such program", program.path));
  }
  const bool isUsual = program.path == ServerProgram().path;
  const char* searched = secure_getenv("PATH");
  for (const std::string& name :
       isUsual ? Names{program.path, "valkey-server"} : Names{program.path}) {
    for (const std::string_view folder : split(searched != nullptr ? searched : "", ':')) {
      const fs::path candidate = fs::path(folder) / name;
      if (!folder.empty() && runnable(candidate)) return fs::absolute(candidate);
    }
  }
  throw LabError(translated(
      "{} is not on PATH: install Redis 7 or later or Valkey, or give its path with --redis-server",
      program.path));
}

Descriptor memoryFile(std::string_view bytes) {
  Descriptor file(memfd_create("locklab", MFD_CLOEXEC), translatable("make a file in memory"));
  if (!file.writeAll(bytes) || lseek(file.get(), 0, SEEK_SET) != 0) {
    throw LabError(translated("cannot write a file in memory: {}", systemError()));
  }
  return file;
}

}  // namespace

// A socket that is bound but does not listen keeps the port from being handed out, and with
// SO_REUSEADDR still lets the server listen on it.
ReservedPort::ReservedPort()
    : socket_(socket(AF_INET, SOCK_STREAM | SOCK_CLOEXEC, 0), translatable("open a socket")) {
  sockaddr_in address{.sin_family = AF_INET, .sin_addr = {htonl(INADDR_LOOPBACK)}};
  socklen_t size = sizeof address;
  auto* generic = reinterpret_cast<sockaddr*>(&address);
  const int yes = 1;
  if (bind(socket_.get(), generic, size) != 0 || getsockname(socket_.get(), generic, &size) != 0 ||
      setsockopt(socket_.get(), SOL_SOCKET, SO_REUSEADDR, &yes, sizeof yes) != 0) {
    throw LabError(translated("cannot find a free port on 127.0.0.1: {}", systemError()));
  }
  number_ = ntohs(address.sin_port);
}

PrivateFolder::PrivateFolder() {
  // An empty TMPDIR means none, as it does to mktemp.
  const char* given = secure_getenv("TMPDIR");
  path_ = fs::path(given != nullptr && *given != '\0' ? given : "/tmp") / "locklab-XXXXXX";
  if (mkdtemp(path_.data()) == nullptr)
    throw LabError(translated("cannot make a temporary folder (see TMPDIR): {}", systemError()));
  path_ = fs::absolute(path_);
}

PrivateFolder::~PrivateFolder() {
  std::error_code ignored;
  fs::remove_all(path_, ignored);
}

std::future<std::unique_ptr<Server>> startServer(const ServerProgram& program, LabClock* clock,
                                                 ServerPlan plan) {
  return std::async(std::launch::async, [program, clock, given = std::move(plan)] {
    return std::make_unique<Server>(program, clock, given);
  });
}

Server::Server(const ServerProgram& program, LabClock* clock, ServerPlan plan)
    : program_(locateServer(program)), clock_(clock), plan_(std::move(plan)) {
  if (plan_.inCluster) busPort_ = std::make_unique<ReservedPort>();
  if (plan_.onDisk) folder_ = std::make_unique<PrivateFolder>();
  adminEndpoint_.port = workerEndpoint_.port = port();
  adminEndpoint_.password = plan_.password.empty() ? randomHex(32) : plan_.password;
  workerEndpoint_.user = "worker";
  workerEndpoint_.password = randomHex(32);
  start();
  if (clock_ != nullptr) proveClock(program);
}

std::string Server::configuration() const {
  std::string text =
      fmt::format("bind 127.0.0.1\nport {}\nrequirepass {}\n", port(), adminEndpoint_.password);
  if (plan_.isSentinel) return text + plan_.configuration;
  text += fmt::format(
      "save \"\"\nappendonly no\nmaxmemory {}\nproto-max-bulk-len 4mb\nenable-debug-command local\n"
      "busy-reply-threshold 60000\n"
      // That thread sleeps until a time that it takes from the lab clock, and so would spin.
      "jemalloc-bg-thread no\n"
      "user worker on >{} {}\n",
      usualMaxmemory, workerEndpoint_.password, workerRights);
  if (busPort_) text += fmt::format("cluster-enabled yes\ncluster-port {}\n", busPort());
  return text + plan_.configuration;
}

void Server::start() {
  // A server that writes nothing has a folder only while it starts, so kill -9 leaves none behind.
  const auto passing = folder_ ? nullptr : std::make_unique<PrivateFolder>();
  const Descriptor library = memoryFile(findEmbedded("clock.so").value_or(""));
  // Given on standard input, which keeps the passwords off the command line and the disk.
  const Descriptor input = memoryFile(configuration());
  Launch launch{program_, {"-"}, {"LC_ALL=C"}, (folder_ ? folder_ : passing)->path(), input.get()};
  if (plan_.isSentinel) {
    // A Sentinel insists on a file, as it keeps its state there.
    writeFile(launch.folder / "sentinel.conf", configuration());
    launch.arguments = {"sentinel.conf", "--sentinel"};
  }
  if (const char* libraries = secure_getenv("LD_LIBRARY_PATH")) {
    launch.environment.push_back(fmt::format("LD_LIBRARY_PATH={}", libraries));
  }
  if (clock_ != nullptr) {
    launch.inherited = {clock_->pageFd(), library.get()};
    launch.environment.push_back(fmt::format("LD_PRELOAD=/proc/self/fd/{}", clockPageFd + 1));
  }
  auto process = std::make_unique<ChildProcess>(std::move(launch));
  if (!process->awaitOutput(plan_.isSentinel ? "+monitor" : "eady to accept connections",
                            std::chrono::seconds(10))) {
    const std::string log = process->output();
    const std::string_view lastLine = split(trimmed(log), '\n').back();
    throw LabError(
        translated("{} did not start as a server of Redis 7 or later: {}", program_.string(),
                   lastLine.empty() ? translated("it printed nothing") : printable(lastLine)));
  }
  admin_ = std::make_unique<Connection>(adminEndpoint_);
  process_ = std::move(process);
  // Left on, Redis 8 may expire a key at its deadline instead of one millisecond after it.
  if (clock_ != nullptr) admin_->require(Command("DEBUG", "SET-ACTIVE-EXPIRE", 0));
}

void Server::stop() {
  admin_.reset();
  process_.reset();
}

void Server::proveClock(const ServerProgram& program) {
  const auto remainingAt = [&](int ms) {
    clock_->set(Millis{ms});
    return admin_->require(Command("PTTL", "proof")).number();
  };
  clock_->set(Millis{0});
  admin_->require(Command("SET", "proof", 1, "PX", 5000));
  const bool follows = remainingAt(1234) == 3766 && remainingAt(5000) == 0 && remainingAt(5001) < 0;
  clock_->set(Millis{0});
  if (!follows) {
    throw LabError(
        translated("{} does not follow the lab clock, so it can run Live but not Step or Check",
                   program.path));
  }
}

}  // namespace locklab
