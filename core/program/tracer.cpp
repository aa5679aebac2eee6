#include "program/tracer.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <linux/seccomp.h>
#include <sys/ioctl.h>
#include <sys/prctl.h>
#include <sys/ptrace.h>
#include <sys/wait.h>

#include <algorithm>
#include <csignal>

#include "base/language.hpp"

namespace locklab {
namespace {

/// A thread's file /proc/ID/status, as it reads now.
class ThreadStatus {
 public:
  explicit ThreadStatus(const Descriptor& file)
      : text_(buffer_.data(),
              std::max<ssize_t>(pread(file.get(), buffer_.data(), buffer_.size(), 0), 0)) {}

  /// A first thread that has ended counts too, for as long as it waits for the others.
  bool sleeps() const {
    const std::string_view state = field("\nState:");
    return state.starts_with('S') || (state.starts_with('Z') && number("\nThreads:") > 1);
  }
  std::int64_t number(std::string_view name) const { return parseInteger(field(name)).value_or(0); }

 private:
  std::string_view field(std::string_view name) const {
    const std::size_t at = text_.find(name);
    if (at == std::string_view::npos) return {};
    const std::string_view rest = text_.substr(at + name.size());
    return trimmed(rest.substr(0, rest.find('\n')));
  }

  std::array<char, 8192> buffer_;  // NOLINT(*-member-init): pread fills it
  std::string_view text_;
};

/// The child waits until it is traced, since the filter fails each call that nobody answers.
[[noreturn]] void becomeTraced(const ShellCommand& command, const sock_fprog& filter, int go) {
  prctl(PR_SET_PDEATHSIG, SIGKILL);
  char signal = 0;
  if (read(go, &signal, 1) == 1 && prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0) == 0 &&
      prctl(PR_SET_SECCOMP, SECCOMP_MODE_FILTER, &filter) == 0)
    command.become();
  _exit(126);
}

pid_t startTraced(const ShellCommand& command) {
  if (!knowsThisProcessor()) {
    throw CannotTrace(
        translated("Step and Check can run a program only on an x86-64 processor. Live works here: "
                   "use --live"));
  }
  std::vector<sock_filter> code = timeFilter();
  const sock_fprog filter{static_cast<std::uint16_t>(code.size()), code.data()};
  const Pipe go = Pipe::make();
  const pid_t child = fork();
  if (child == 0) becomeTraced(command, filter, go.reading.get());
  if (child < 0) throw LabError(systemError());
  constexpr long options = PTRACE_O_EXITKILL | PTRACE_O_TRACESECCOMP | PTRACE_O_TRACESYSGOOD |
                           PTRACE_O_TRACEEXEC | PTRACE_O_TRACECLONE | PTRACE_O_TRACEFORK |
                           PTRACE_O_TRACEVFORK;
  if (ptrace(PTRACE_SEIZE, child, nullptr, options) == 0 && go.writing.writeAll("g")) return child;
  const std::string why = systemError();
  kill(child, SIGKILL);
  waitpid(child, nullptr, 0);
  throw CannotTrace(
      translated("Step and Check run a program under ptrace, which is not allowed here ({}). Live "
                 "works without it: use --live",
                 why));
}

}  // namespace

Tracer::Tracer(const ShellCommand& command, ProgramClock clock) : clock_(std::move(clock)) {
  std::promise<void> promise;
  std::future<void> started = promise.get_future();
  // Only the thread that has attached to a process may act on it.
  tracer_ =
      std::thread([this, &command, own = std::move(promise)]() mutable { trace(command, own); });
  try {
    started.get();
  } catch (const LabError&) {
    tracer_.join();
    throw;
  }
}

Tracer::~Tracer() {
  {
    const std::lock_guard lock(mutex_);
    killing_ = true;
    for (const auto& [id, thread] : threads_) tgkill(thread.process, id, SIGKILL);
  }
  tracer_.join();
}

void Tracer::trace(const ShellCommand& command, std::promise<void>& started) {
  try {
    const std::lock_guard lock(mutex_);
    tracerId_ = gettid();
    root_ = startTraced(command);
    threadOf(root_);
  } catch (const LabError&) {
    started.set_exception(std::current_exception());
    return;
  }
  started.set_value();
  for (int status = 0;;) {
    const pid_t id = waitpid(-1, &status, __WALL | __WNOTHREAD);
    if (id < 0 && errno != EINTR) return;
    if (id < 0) continue;
    const std::lock_guard lock(mutex_);
    if (!WIFSTOPPED(status)) {
      threads_.erase(id);
      clock_.deadlines.erase(id);
      if (id == root_) ending_ = status;
      continue;
    }
    try {
      if (!killing_) handleStop(id, status);
    } catch (const LabError&) {
      kill(id, SIGKILL);
    }
    if (killing_) kill(id, SIGKILL);
  }
}

Tracer::Thread& Tracer::threadOf(pid_t id) {
  if (const auto known = threads_.find(id); known != threads_.end()) return known->second;
  auto file = std::make_unique<Descriptor>(
      open(fmt::format("/proc/{0}/task/{0}/status", id).c_str(), O_RDONLY | O_CLOEXEC),
      "watch a thread");
  const auto process = static_cast<pid_t>(ThreadStatus(*file).number("\nTgid:"));
  return threads_[id] = {process, std::move(file)};
}

void Tracer::handleStop(pid_t id, int status) {
  Thread& thread = threadOf(id);
  const int event = status >> 16;
  const int signal = WSTOPSIG(status);
  long passedOn = 0;
  if (event == PTRACE_EVENT_SECCOMP) {
    thread.wait = beginCall(id, thread.process, clock_);
  } else if (event == PTRACE_EVENT_EXEC) {
    hideVdso(id);
  } else if (event == PTRACE_EVENT_CLONE || event == PTRACE_EVENT_FORK ||
             event == PTRACE_EVENT_VFORK) {
    // It counts as awake from now, and not only from its first stop.
    unsigned long child = 0;
    ptrace(PTRACE_GETEVENTMSG, id, nullptr, &child);
    if (kill(static_cast<pid_t>(child), 0) == 0) threadOf(static_cast<pid_t>(child));
  } else if (signal == (SIGTRAP | 0x80) && thread.wait) {
    endWait(id, *thread.wait, std::exchange(thread.isExpiring, false));
    thread.wait.reset();
    clock_.deadlines.erase(id);
  } else if (event == 0 && signal != SIGSTOP) {
    passedOn = signal;
  }
  ptrace(thread.wait ? PTRACE_SYSCALL : PTRACE_CONT, id, nullptr, passedOn);
}

std::optional<std::uint64_t> Tracer::switchesWhileAsleep() {
  if (const auto last = threads_.find(lastAwake_);
      last != threads_.end() && !ThreadStatus(*last->second.status).sleeps())
    return std::nullopt;
  std::uint64_t switches = 0;
  for (const auto& [id, thread] : threads_) {
    const ThreadStatus status(*thread.status);
    if (!status.sleeps()) {
      lastAwake_ = id;
      return std::nullopt;
    }
    switches += status.number("\nvoluntary_ctxt_switches:");
  }
  return switches;
}

bool Tracer::isIdle() {
  const std::lock_guard lock(mutex_);
  // One reading could miss a thread that was woken by another, which then went to sleep.
  const std::optional<std::uint64_t> first = switchesWhileAsleep();
  return first && first == switchesWhileAsleep();
}

std::optional<int> Tracer::ending() {
  const std::lock_guard lock(mutex_);
  return ending_;
}

void Tracer::keepThreadTo(pid_t thread, int core) {
  cpu_set_t cores;
  CPU_ZERO(&cores);
  CPU_SET(core, &cores);
  sched_setaffinity(thread, sizeof cores, &cores);
}

void Tracer::keepTo(int core) {
  const std::lock_guard lock(mutex_);
  if (std::exchange(core_, core) == core || threads_.empty()) return;
  keepThreadTo(tracerId_, core);
  for (const auto& [id, thread] : threads_) keepThreadTo(id, core);
}

void Tracer::setClocks(Instant monotonic, Instant wall) {
  const std::lock_guard lock(mutex_);
  if (monotonic != clock_.monotonic) clock_.repeatedReads.clear();
  clock_.monotonic = monotonic;
  clock_.wall = wall;
}

void Tracer::seed(std::uint64_t seed) {
  const std::lock_guard lock(mutex_);
  clock_.randomState = seed;
}

std::optional<Instant> Tracer::nextDeadline() {
  const std::lock_guard lock(mutex_);
  Instant next = Instant::max();
  for (const auto& [id, deadline] : clock_.deadlines) next = std::min(next, deadline);
  for (const auto& [owner, timer] : clock_.timerFiles) next = std::min(next, timer.deadline);
  return next == Instant::max() ? std::nullopt : std::optional(next);
}

void Tracer::expireNext() {
  const std::optional<Instant> next = nextDeadline();
  const std::lock_guard lock(mutex_);
  for (const auto& [id, deadline] : clock_.deadlines) {
    if (deadline != next) continue;
    // No mask can block this signal, and the tracer does not pass it on.
    threads_.at(id).isExpiring = true;
    tgkill(threads_.at(id).process, id, SIGSTOP);
    return;
  }
  const auto due = std::ranges::find_if(
      clock_.timerFiles, [&](const auto& entry) { return entry.second.deadline == next; });
  if (due == clock_.timerFiles.end()) return;
  ProgramClock::TimerFile& timer = due->second;
  // TFD_IOC_SET_TICKS, whose header clashes with the C library's. It wakes the readers at once.
  constexpr std::uint64_t ticks = 1;
  ioctl(timer.file->get(), _IOW('T', 0, std::uint64_t), &ticks);
  timer.deadline = std::max(timer.deadline, clock_.monotonic) + timer.interval;
  if (timer.interval == Instant{}) clock_.timerFiles.erase(due);
}

}  // namespace locklab
