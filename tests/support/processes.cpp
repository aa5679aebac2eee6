#include "support/processes.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <spawn.h>
#include <sys/resource.h>
#include <sys/wait.h>

#include <fstream>

#include "base/files.hpp"
#include "support/lab_helpers.hpp"

namespace locklab::test {

namespace fs = std::filesystem;

ScratchFolder::ScratchFolder()
    : path_(fs::temp_directory_path() / ("locklab test é " + randomHex(8))) {
  fs::create_directory(path_);
}

ScratchFolder::~ScratchFolder() {
  std::error_code ignored;
  fs::remove_all(path_, ignored);
}

std::string ScratchFolder::write(std::string_view name, std::string_view bytes) const {
  writeFile(file(name), bytes);
  return file(name);
}

Program::Program(std::string_view name, Names arguments) {
  // In English, whatever the machine's locale.
  arguments.insert(
      arguments.begin(),
      {"env", "LC_ALL=C.UTF-8", "LANGUAGE=", "TMPDIR=" + temporary_.path().string(),
       "XDG_CONFIG_HOME=" + output_.path().string(), fs::path(LOCKLAB_BIN_DIR) / name});
  std::vector<char*> argv;
  for (std::string& argument : arguments) argv.push_back(argument.data());
  argv.push_back(nullptr);
  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  posix_spawn_file_actions_addopen(&actions, 1, output_.file("out").c_str(), O_WRONLY | O_CREAT,
                                   0600);
  posix_spawn_file_actions_addopen(&actions, 2, output_.file("err").c_str(), O_WRONLY | O_CREAT,
                                   0600);
  const int error = posix_spawnp(&pid_, "env", &actions, nullptr, argv.data(), environ);
  posix_spawn_file_actions_destroy(&actions);
  if (error != 0) throw std::system_error(error, std::generic_category());
}

Program::~Program() {
  if (pid_ == 0) return;
  kill(pid_, SIGKILL);
  waitpid(pid_, nullptr, 0);
}

Finished Program::finish() {
  int status = 0;
  rusage usage{};
  wait4(std::exchange(pid_, 0), &status, 0, &usage);
  return {WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status),
          readFile(output_.file("out"), 512 * mebibyte), readFile(output_.file("err"), mebibyte),
          usage.ru_maxrss * 1024};
}

Finished runCli(Names arguments) {
  if (const char* server = secure_getenv("LOCKLAB_TEST_REDIS_SERVER");
      server != nullptr && arguments.size() > 1 && arguments[0] != "list")
    arguments.insert(arguments.begin() + 1, {"--redis-server", server});
  return Program("locklab-cli", std::move(arguments)).finish();
}

std::vector<pid_t> childrenOf(pid_t parent) {
  std::vector<pid_t> children;
  std::error_code gone;
  for (fs::directory_iterator task(fmt::format("/proc/{}/task", parent), gone), end; task != end;
       task.increment(gone)) {
    std::ifstream list(task->path() / "children");
    for (pid_t child = 0; list >> child;) children.push_back(child);
  }
  return children;
}

Footprint footprint() {
  const auto entriesIn = [](const char* folder) {
    return std::distance(fs::directory_iterator(folder), {});
  };
  std::int64_t pages = 0;
  std::ifstream("/proc/self/statm") >> pages >> pages;
  return {entriesIn("/proc/self/task"), entriesIn("/proc/self/fd"),
          std::ssize(childrenOf(getpid())), pages * sysconf(_SC_PAGESIZE)};
}

bool isRunning(pid_t pid) {
  std::string stat;
  std::getline(std::ifstream(fmt::format("/proc/{}/stat", pid)), stat);
  return !stat.empty() && stat.find(") Z ") == std::string::npos;
}

std::vector<pid_t> awaitBusyServers(pid_t lab, std::size_t leastSockets) {
  const auto isBusy = [&](pid_t server) {
    std::size_t sockets = 0;
    std::error_code gone;
    for (fs::directory_iterator fd(fmt::format("/proc/{}/fd", server), gone), end; fd != end;
         fd.increment(gone)) {
      sockets += fs::read_symlink(*fd, gone).string().starts_with("socket:") ? 1 : 0;
    }
    return sockets >= leastSockets;
  };
  std::vector<pid_t> servers;
  EXPECT_TRUE(eventually([&] {
    servers = childrenOf(lab);
    std::erase_if(servers, [&](pid_t server) { return !isBusy(server); });
    return servers.size() == 2;
  }));
  return servers;
}

}  // namespace locklab::test
