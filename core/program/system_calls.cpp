#include "program/system_calls.hpp"

#include <elf.h>
#include <linux/futex.h>
#include <seccomp.h>
#include <sys/mman.h>
#include <sys/ptrace.h>
#include <sys/socket.h>
#include <sys/syscall.h>
#include <sys/timerfd.h>
#include <sys/uio.h>
#include <sys/user.h>

#include <algorithm>
#include <random>

#include "base/language.hpp"

namespace locklab {

#ifdef __x86_64__

namespace {

using Arguments = std::array<std::uint64_t, 6>;
using std::chrono::microseconds;
using std::chrono::seconds;

// The kernel's own results for a call that a signal has cut short.
constexpr long restartFirst = -516;  // ERESTART_RESTARTBLOCK
constexpr long restartNoHandler = -514;
constexpr long restartLast = -512;

enum class Unit : std::uint8_t { timespec, timeval, millis };

struct WaitingCall {
  long number;
  int timeoutArgument;
  Unit unit;
  long resultAtDeadline = 0;
};

constexpr std::array waitingCalls{
    WaitingCall{SYS_nanosleep, 0, Unit::timespec},
    WaitingCall{SYS_clock_nanosleep, 2, Unit::timespec},
    WaitingCall{SYS_futex, 3, Unit::timespec, -ETIMEDOUT},
    WaitingCall{SYS_poll, 2, Unit::millis},
    WaitingCall{SYS_ppoll, 2, Unit::timespec},
    WaitingCall{SYS_select, 4, Unit::timeval},
    WaitingCall{SYS_pselect6, 4, Unit::timespec},
    WaitingCall{SYS_epoll_wait, 3, Unit::millis},
    WaitingCall{SYS_epoll_pwait, 3, Unit::millis},
    WaitingCall{SYS_epoll_pwait2, 3, Unit::timespec},
    WaitingCall{SYS_rt_sigtimedwait, 2, Unit::timespec, -EAGAIN},
};

/// The registers and the memory of a stopped thread.
class Stopped {
 public:
  explicit Stopped(pid_t thread) : thread_(thread) {
    ptrace(PTRACE_GETREGS, thread, nullptr, &registers_);
  }

  pid_t thread() const { return thread_; }
  long number() const { return static_cast<long>(registers_.orig_rax); }
  long result() const { return static_cast<long>(registers_.rax); }
  std::uint64_t stack() const { return registers_.rsp; }
  Arguments arguments() const {
    return {registers_.rdi, registers_.rsi, registers_.rdx,
            registers_.r10, registers_.r8,  registers_.r9};
  }
  void set(long number, const Arguments& arguments, long result) {
    registers_.orig_rax = number;
    registers_.rax = result;
    std::tie(registers_.rdi, registers_.rsi, registers_.rdx, registers_.r10, registers_.r8,
             registers_.r9) = std::tuple_cat(arguments);
    ptrace(PTRACE_SETREGS, thread_, nullptr, &registers_);
  }
  /// In place of the kernel.
  void answer(long result) { set(-1, arguments(), result); }

  template <class Value>
  Value read(std::uint64_t address) const {
    Value value{};
    const iovec here{&value, sizeof value};
    const iovec there{std::bit_cast<void*>(address), sizeof value};
    process_vm_readv(thread_, &here, 1, &there, 1, 0);
    return value;
  }
  void writeBytes(std::uint64_t address, void* bytes, std::size_t size) const {
    const iovec here{bytes, size};
    const iovec there{std::bit_cast<void*>(address), size};
    if (address != 0) process_vm_writev(thread_, &here, 1, &there, 1, 0);
  }
  template <class Value>
  void write(std::uint64_t address, Value value) const {
    writeBytes(address, &value, sizeof value);
  }

 private:
  pid_t thread_;
  user_regs_struct registers_{};
};

/// Longer than any run, and far from overflow.
constexpr seconds forEver = std::chrono::years(100);

Instant lengthOf(timespec time) {
  return std::min(seconds(time.tv_sec), forEver) + Instant(time.tv_nsec);
}

Instant lengthOf(timeval time) {
  return std::min(seconds(time.tv_sec), forEver) + microseconds(time.tv_usec);
}

Instant readClock(const Stopped& call, ProgramClock& clock, bool ofWall) {
  constexpr int readsBeforeCreeping = 2000;
  constexpr int mostCreep = 999;
  auto& [place, count] = clock.repeatedReads[call.thread()];
  count = std::exchange(place, call.stack()) == call.stack() ? count + 1 : 0;
  const microseconds creep{std::clamp(count - readsBeforeCreeping, 0, mostCreep)};
  return (ofWall ? clock.wall : clock.monotonic) + creep;
}

/// The two clocks are decades apart, so a time shows which of them it is on.
Instant onMonotonicClock(const ProgramClock& clock, Instant time) {
  return time > clock.wall / 2 ? time - clock.wall + clock.monotonic : time;
}

void answerClockRead(Stopped& call, ProgramClock& clock) {
  const Arguments given = call.arguments();
  const auto id = static_cast<clockid_t>(given[0]);
  const bool byId = call.number() == SYS_clock_gettime;
  if (byId && (id < 0 || id == CLOCK_PROCESS_CPUTIME_ID || id == CLOCK_THREAD_CPUTIME_ID)) return;
  const Instant now = readClock(
      call, clock, !byId || id == CLOCK_REALTIME || id == CLOCK_REALTIME_COARSE || id == CLOCK_TAI);
  const time_t whole = now / seconds(1);
  const Instant rest = now % seconds(1);
  if (byId) call.write(given[1], timespec{whole, rest.count()});
  if (call.number() == SYS_gettimeofday)
    call.write(given[0], timeval{whole, rest / microseconds(1)});
  if (call.number() == SYS_time) call.write(given[0], whole);
  call.answer(call.number() == SYS_time ? whole : 0);
}

void answerRandom(Stopped& call, ProgramClock& clock) {
  constexpr std::uint64_t mostAtOnce = 65536;
  std::vector<std::uint8_t> bytes(std::min(call.arguments()[1], mostAtOnce));
  std::mt19937_64 generator(clock.randomState);
  for (std::uint8_t& byte : bytes) byte = static_cast<std::uint8_t>(generator());
  clock.randomState = generator();
  call.writeBytes(call.arguments()[0], bytes.data(), bytes.size());
  call.answer(std::ssize(bytes));
}

void setTimerFile(Stopped& call, pid_t process, ProgramClock& clock) {
  const Arguments given = call.arguments();
  const ProgramClock::FileOf owner(process, static_cast<int>(given[0]));
  const auto wanted = call.read<itimerspec>(given[2]);
  const Descriptor handle(static_cast<int>(syscall(SYS_pidfd_open, process, 0)), "reach a timer");
  auto file = std::make_shared<Descriptor>(
      static_cast<int>(syscall(SYS_pidfd_getfd, handle.get(), owner.second, 0)), "reach a timer");
  constexpr itimerspec off{};
  timerfd_settime(file->get(), 0, &off, nullptr);
  clock.timerFiles.erase(owner);
  if (const Instant time = lengthOf(wanted.it_value); time > Instant{}) {
    const bool absolute = (given[1] & TFD_TIMER_ABSTIME) != 0;
    clock.timerFiles[owner] = {std::move(file),
                               absolute ? onMonotonicClock(clock, time) : clock.monotonic + time,
                               lengthOf(wanted.it_interval)};
  }
  call.write(given[3], off);
  call.answer(0);
}

/// None if it has no timeout.
std::optional<Instant> deadlineOf(const Stopped& call, const WaitingCall& kind,
                                  const ProgramClock& clock) {
  const Arguments given = call.arguments();
  const std::uint64_t timeout = given.at(kind.timeoutArgument);
  if (kind.unit == Unit::millis) {
    const Millis length{static_cast<int>(timeout)};
    return length < Millis{} ? std::nullopt : std::optional(clock.monotonic + length);
  }
  const Instant time = kind.unit == Unit::timeval ? lengthOf(call.read<timeval>(timeout))
                                                  : lengthOf(call.read<timespec>(timeout));
  const bool absolute =
      (kind.number == SYS_clock_nanosleep && (given[1] & TIMER_ABSTIME) != 0) ||
      (kind.number == SYS_futex && (static_cast<int>(given[1]) & FUTEX_CMD_MASK) != FUTEX_WAIT);
  // A deadline that has passed on our clock may be far off on the kernel's, so it still waits.
  if (!absolute && time == Instant{}) return std::nullopt;
  return absolute ? onMonotonicClock(clock, time) : clock.monotonic + time;
}

std::optional<TimedWait> beginWait(Stopped& call, ProgramClock& clock) {
  const auto* kind = std::ranges::find(waitingCalls, call.number(), &WaitingCall::number);
  if (kind == waitingCalls.end()) return std::nullopt;
  const std::optional<Instant> deadline = deadlineOf(call, *kind, clock);
  if (!deadline || (kind->unit == Unit::millis && *deadline == clock.monotonic))
    return std::nullopt;
  const TimedWait wait{kind->number, call.arguments(), kind->resultAtDeadline};
  Arguments endless = wait.arguments;
  endless.at(kind->timeoutArgument) = kind->unit == Unit::millis ? UINT64_MAX : 0;
  const bool sleeps = wait.number == SYS_nanosleep || wait.number == SYS_clock_nanosleep;
  call.set(sleeps ? SYS_pause : wait.number, endless, call.result());
  clock.deadlines[call.thread()] = *deadline;
  return wait;
}

/// What select leaves behind when it finds nothing.
void clearSelection(const Stopped& call, const TimedWait& wait) {
  constexpr std::uint64_t mostDescriptors = 1U << 20U;
  std::vector<std::uint8_t> none((std::min(wait.arguments[0] & UINT32_MAX, mostDescriptors) + 7) /
                                 8);
  for (const int set : {1, 2, 3}) call.writeBytes(wait.arguments.at(set), none.data(), none.size());
  call.write(wait.arguments[4], timeval{});
}

}  // namespace

bool knowsThisProcessor() {
  return true;
}

std::vector<sock_filter> timeFilter() {
  const std::unique_ptr<void, void (*)(void*)> filter(seccomp_init(SCMP_ACT_ALLOW),
                                                      seccomp_release);
  const auto stopAt = [&](long number, std::initializer_list<scmp_arg_cmp> conditions = {}) {
    seccomp_rule_add_array(filter.get(), SCMP_ACT_TRACE(0), static_cast<int>(number),
                           static_cast<unsigned>(conditions.size()), conditions.begin());
  };
  for (const long number : {SYS_clock_gettime, SYS_gettimeofday, SYS_time, SYS_getrandom,
                            SYS_timerfd_settime, SYS_recvfrom, SYS_recvmsg})
    stopAt(number);
  stopAt(SYS_setsockopt, {{1, SCMP_CMP_EQ, SOL_SOCKET, 0}, {2, SCMP_CMP_EQ, SO_RCVTIMEO, 0}});
  for (const WaitingCall& call : waitingCalls) {
    const scmp_arg_cmp hasTimeout{static_cast<unsigned>(call.timeoutArgument), SCMP_CMP_NE, 0, 0};
    if (call.number != SYS_futex) {
      stopAt(call.number, {hasTimeout});
      continue;
    }
    constexpr scmp_datum_t operationBits = 0x7F;
    for (const scmp_datum_t operation : {FUTEX_WAIT, FUTEX_WAIT_BITSET})
      stopAt(SYS_futex, {{1, SCMP_CMP_MASKED_EQ, operationBits, operation}, hasTimeout});
  }
  // Its timeouts would be out of reach. Runtimes use epoll where the kernel has no io_uring.
  seccomp_rule_add_array(filter.get(), SCMP_ACT_ERRNO(ENOSYS), SYS_io_uring_setup, 0, nullptr);

  const Descriptor file(memfd_create("filter", MFD_CLOEXEC), "make a seccomp filter");
  seccomp_export_bpf(filter.get(), file.get());
  std::vector<sock_filter> code(lseek(file.get(), 0, SEEK_END) / sizeof(sock_filter));
  if (pread(file.get(), code.data(), code.size() * sizeof(sock_filter), 0) <= 0)
    throw LabError(translated("cannot make a seccomp filter"));
  return code;
}

void hideVdso(pid_t thread) {
  const Stopped stopped(thread);
  constexpr std::uint64_t word = sizeof(std::uint64_t);
  // The stack holds argc, the arguments and the environment, and then the auxiliary vector.
  std::uint64_t at = stopped.stack() + (stopped.read<std::uint64_t>(stopped.stack()) + 2) * word;
  while (stopped.read<std::uint64_t>(at) != 0) at += word;
  for (at += word; stopped.read<std::uint64_t>(at) != AT_NULL; at += 2 * word) {
    if (stopped.read<std::uint64_t>(at) == AT_SYSINFO_EHDR)
      stopped.write(at, std::uint64_t{AT_IGNORE});
  }
}

std::optional<TimedWait> beginCall(pid_t thread, pid_t process, ProgramClock& clock) {
  Stopped call(thread);
  const ProgramClock::FileOf file(process, static_cast<int>(call.arguments()[0]));
  switch (call.number()) {
    case SYS_clock_gettime:
    case SYS_gettimeofday:
    case SYS_time:
      answerClockRead(call, clock);
      return std::nullopt;
    case SYS_getrandom:
      answerRandom(call, clock);
      return std::nullopt;
    case SYS_timerfd_settime:
      setTimerFile(call, process, clock);
      return std::nullopt;
    case SYS_setsockopt:
      clock.socketTimeouts[file] = lengthOf(call.read<timeval>(call.arguments()[3]));
      call.answer(0);
      return std::nullopt;
    case SYS_recvfrom:
    case SYS_recvmsg: {
      const auto timeout = clock.socketTimeouts.find(file);
      if (timeout == clock.socketTimeouts.end() || timeout->second == Instant{})
        return std::nullopt;
      clock.deadlines[thread] = clock.monotonic + timeout->second;
      return TimedWait{call.number(), call.arguments(), -EAGAIN};
    }
    default:
      return beginWait(call, clock);
  }
}

void endWait(pid_t thread, const TimedWait& wait, bool atDeadline) {
  Stopped call(thread);
  const long result = call.result();
  const bool cutShort = result == -EINTR || (result >= restartFirst && result <= restartLast);
  if (cutShort && atDeadline) {
    if (wait.number == SYS_select || wait.number == SYS_pselect6) clearSelection(call, wait);
    call.set(-1, wait.arguments, wait.resultAtDeadline);
  } else {
    // A call that starts again must pass the filter again, which restart_syscall would not.
    call.set(wait.number, wait.arguments, result == restartFirst ? restartNoHandler : result);
  }
}

#else

bool knowsThisProcessor() {
  return false;
}

std::vector<sock_filter> timeFilter() {
  return {};
}

void hideVdso(pid_t /*thread*/) {}

std::optional<TimedWait> beginCall(pid_t /*thread*/, pid_t /*process*/, ProgramClock& /*clock*/) {
  return std::nullopt;
}

void endWait(pid_t /*thread*/, const TimedWait& /*wait*/, bool /*atDeadline*/) {}

#endif

}  // namespace locklab
