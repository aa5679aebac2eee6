#include "program/spawn.hpp"

#include <fcntl.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <algorithm>

#include <charconv>
#include <csignal>
#include <fstream>

#include "redis/child_process.hpp"

namespace locklab {
namespace {

/// Orphans come to a subreaper, so this reaches even those that have left the process group.
void killDescendants() {
  do {
    std::array<char, 4096> text{};
    const int list = open("/proc/thread-self/children", O_RDONLY);
    const ssize_t size = read(list, text.data(), text.size());
    close(list);
    const char* const end = text.data() + std::max<ssize_t>(size, 0);
    for (const char* at = text.data(); at < end; ++at) {
      pid_t child = 0;
      at = std::from_chars(at, end, child).ptr;
      if (child > 0 && at < end) kill(child, SIGKILL);
    }
  } while (wait(nullptr) > 0);
}

/// Starts the command, reports its id, and waits for the lab's end of the lifeline to close.
[[noreturn]] void guard(const ShellCommand& command, int lifeline, int report) {
  setpgid(0, 0);
  prctl(PR_SET_CHILD_SUBREAPER, 1);
  const pid_t child = _Fork();
  if (child == 0) command.become();
  setpgid(child, child);
  if (write(report, &child, sizeof child) < 0 || child < 0) _exit(1);
  dup2(lifeline, STDIN_FILENO);
  closefrom(STDOUT_FILENO);
  char nothing = 0;
  while (read(STDIN_FILENO, &nothing, 1) < 0 && errno == EINTR) {
  }
  kill(-child, SIGKILL);
  killDescendants();
  _exit(0);
}

bool treeIsAsleep(const std::string& process) {
  std::error_code hasEnded;
  for (const auto& thread :
       std::filesystem::directory_iterator("/proc/" + process + "/task", hasEnded)) {
    std::string status;
    std::getline(std::ifstream(thread.path() / "stat"), status);
    // The state follows the name, which is in brackets.
    const std::string_view state = std::string_view(status).substr(status.rfind(')') + 1);
    if (state.starts_with(" R") || state.starts_with(" D")) return false;
    std::ifstream children(thread.path() / "children");
    for (std::string child; children >> child;) {
      if (!treeIsAsleep(child)) return false;
    }
  }
  return true;
}

}  // namespace

Pipe Pipe::make() {
  std::array<int, 2> ends{-1, -1};
  Descriptor reading(pipe2(ends.data(), O_CLOEXEC) == 0 ? ends[0] : -1, "make a pipe");
  return {std::move(reading), Descriptor(ends[1], "make a pipe")};
}

ShellCommand::ShellCommand(std::string line, const Names& variables, std::array<int, 3> streams)
    : arguments_{"sh", "-c", std::move(line)}, environment_(variables), streams_(streams) {
  for (char** inherited = environ; *inherited != nullptr; ++inherited) {
    const std::string_view variable = *inherited;
    const std::string_view name = variable.substr(0, variable.find('=') + 1);
    if (std::ranges::none_of(variables, [&](const auto& own) { return own.starts_with(name); }))
      environment_.emplace_back(variable);
  }
  argv_ = pointersTo(arguments_);
  envp_ = pointersTo(environment_);
}

void ShellCommand::become() const {
  // In a group of its own, so that Ctrl+C reaches the lab alone and it can stop in good order.
  setpgid(0, 0);
  sigset_t unblocked;
  sigemptyset(&unblocked);
  pthread_sigmask(SIG_SETMASK, &unblocked, nullptr);
  constexpr rlimit noCore{0, 0};
  setrlimit(RLIMIT_CORE, &noCore);
  for (int fd = 0; fd < std::ssize(streams_); ++fd) dup2(streams_.at(fd), fd);
  closefrom(static_cast<int>(streams_.size()));
  execve("/bin/sh", argv_.data(), envp_.data());
  _exit(127);
}

GuardedProcess::GuardedProcess(const ShellCommand& command) {
  Pipe report = Pipe::make();
  guard_ = fork();
  if (guard_ == 0) guard(command, lifeline_.reading.get(), report.writing.get());
  if (guard_ < 0) throw LabError(systemError());
  report.writing.close();
  lifeline_.reading.close();
  if (read(report.reading.get(), &group_, sizeof group_) != sizeof group_) group_ = 0;
}

GuardedProcess::~GuardedProcess() {
  lifeline_.writing.close();
  waitpid(guard_, nullptr, 0);
}

bool GuardedProcess::isAsleep() const {
  return treeIsAsleep(std::to_string(group_));
}

void GuardedProcess::signal(int number) const {
  // The guard reaps it only at the end, so the id cannot have passed to another process.
  if (group_ > 0) kill(-group_, number);
}

}  // namespace locklab
