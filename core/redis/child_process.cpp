#include "redis/child_process.hpp"

#include <fcntl.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/wait.h>

#include <array>
#include <csignal>
#include <span>

#include "base/descriptor.hpp"
#include "base/language.hpp"

namespace locklab {
namespace {

/// Runs between vfork and exec, so it makes system calls and nothing else.
[[noreturn]] void become(const Launch& launch, pid_t parent, std::span<const int> descriptors,
                         char* const* arguments, char* const* environment) {
  prctl(PR_SET_PDEATHSIG, SIGKILL);
  if (getppid() != parent) _exit(1);
  // In a group of its own, so that Ctrl+C reaches the lab alone and it can stop in good order.
  setpgid(0, 0);
  sigset_t unblocked;
  sigemptyset(&unblocked);
  pthread_sigmask(SIG_SETMASK, &unblocked, nullptr);
  // A script that allocates without end must not take the machine with it.
  constexpr rlim_t mostMemory = rlim_t{4} << 30U;
  constexpr rlimit memory{mostMemory, mostMemory};
  setrlimit(RLIMIT_DATA, &memory);
  constexpr rlimit noCore{0, 0};
  setrlimit(RLIMIT_CORE, &noCore);

  // Moved out of the way first, because a source may have the number of another's target.
  const int count = static_cast<int>(descriptors.size());
  std::array<int, 8> parked{};
  for (int fd = 0; fd < count; ++fd) parked[fd] = fcntl(descriptors[fd], F_DUPFD, count);
  for (int fd = 0; fd < count; ++fd) dup2(parked[fd], fd);
  closefrom(count);
  if (chdir(launch.folder.c_str()) == 0) execve(launch.program.c_str(), arguments, environment);
  constexpr std::string_view complaint = "it is not a program that this machine can run\n";
  _exit(write(STDOUT_FILENO, complaint.data(), complaint.size()) < 0 ? 126 : 127);
}

pid_t spawn(const Launch& launch, int output) {
  Names arguments = launch.arguments;
  arguments.insert(arguments.begin(), launch.program.string());
  Names environment = launch.environment;
  const std::vector<char*> argv = pointersTo(arguments);
  const std::vector<char*> envp = pointersTo(environment);
  std::vector<int> descriptors{launch.input, output, output};
  descriptors.insert(descriptors.end(), launch.inherited.begin(), launch.inherited.end());
  const pid_t parent = getpid();
  // posix_spawn cannot ask for the death signal, and fork would stop every thread of a window that
  // holds a long run while it copies page tables.
  const pid_t child = vfork();  // NOLINT(bugprone-unsafe-functions)
  if (child == 0) become(launch, parent, descriptors, argv.data(), envp.data());
  return child;
}

}  // namespace

std::vector<char*> pointersTo(Names& texts) {
  std::vector<char*> pointers;
  for (std::string& text : texts) pointers.push_back(text.data());
  pointers.push_back(nullptr);
  return pointers;
}

ChildProcess::ChildProcess(Launch launch)
    : keeper_([this, plan = std::move(launch)] { keep(plan); }) {
  std::unique_lock lock(mutex_);
  changed_.wait(lock, [&] { return pid_ > 0 || ended_; });
}

ChildProcess::~ChildProcess() {
  const pid_t child = pid();
  if (child > 0) kill(-child, SIGKILL);
  keeper_.join();
  // Reaped only now, so that the id above cannot have passed to another process.
  if (child > 0) waitpid(child, nullptr, 0);
}

// The kernel kills the child when the thread that started it ends, so each has a thread of its own.
void ChildProcess::keep(const Launch& launch) {
  constexpr std::size_t mostOutput = 65536;
  const auto update = [&](const auto& change) {
    const std::lock_guard lock(mutex_);
    change();
    changed_.notify_all();
  };
  try {
    std::array<int, 2> ends{-1, -1};
    const Descriptor reading(pipe2(ends.data(), O_CLOEXEC) == 0 ? ends[0] : -1,
                             translatable("make a pipe"));
    Descriptor writing(ends[1], translatable("make a pipe"));
    const pid_t child = spawn(launch, writing.get());
    if (child < 0) throw LabError(systemError());
    writing.close();
    update([&] { pid_ = child; });
    std::array<char, 4096> chunk{};
    for (ssize_t size = 0; (size = read(reading.get(), chunk.data(), chunk.size())) != 0;) {
      if (size < 0 && errno != EINTR) break;
      update([&] {
        if (size > 0 && output_.size() < mostOutput) output_.append(chunk.data(), size);
      });
    }
  } catch (const LabError& error) {
    update([&] { output_ = error.what(); });
  }
  update([&] { ended_ = true; });
}

bool ChildProcess::awaitOutput(std::string_view text, Millis timeout) {
  std::unique_lock lock(mutex_);
  const auto printed = [&] { return output_.find(text) != std::string::npos; };
  changed_.wait_for(lock, timeout, [&] { return ended_ || printed(); });
  return printed();
}

std::string ChildProcess::output() {
  const std::lock_guard lock(mutex_);
  return output_;
}

pid_t ChildProcess::pid() {
  const std::lock_guard lock(mutex_);
  return pid_;
}

}  // namespace locklab
