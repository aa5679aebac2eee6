#pragma once

#include <future>
#include <mutex>
#include <thread>

#include "program/spawn.hpp"
#include "program/system_calls.hpp"

namespace locklab {

/// This machine cannot run a program on the lab clock. Live does not need to.
class CannotTrace : public LabError {
 public:
  using LabError::LabError;
};

/// Runs a command, and every process that it starts, under ptrace on a clock that moves only when
/// it is set. None of them outlives this object, nor the lab.
class Tracer {
 public:
  /// Throws CannotTrace.
  Tracer(const ShellCommand& command, ProgramClock clock);
  Tracer(const Tracer&) = delete;
  Tracer& operator=(const Tracer&) = delete;
  ~Tracer();

  /// Whether every thread sleeps, and so will go on sleeping until it is given something.
  bool isIdle();
  /// The status of waitpid, once the command has ended.
  std::optional<int> ending();

  /// All its threads, and the one that traces them.
  void keepTo(int core);
  static void keepThreadTo(pid_t thread, int core);

  void setClocks(Instant monotonic, Instant wall);
  void seed(std::uint64_t seed);
  std::optional<Instant> nextDeadline();
  /// Ends the wait with the earliest deadline, whatever the time is. It must be idle.
  void expireNext();

 private:
  struct Thread {
    pid_t process = 0;
    std::unique_ptr<Descriptor> status;  ///< Its file in /proc.
    std::optional<TimedWait> wait;
    bool isExpiring = false;
  };

  void trace(const ShellCommand& command, std::promise<void>& started);
  void handleStop(pid_t id, int status);
  Thread& threadOf(pid_t id);
  /// The context switches of all threads; none if one of them is not asleep.
  std::optional<std::uint64_t> switchesWhileAsleep();

  std::mutex mutex_;
  ProgramClock clock_;
  std::map<pid_t, Thread> threads_;
  pid_t root_ = 0;
  pid_t tracerId_ = 0;
  int core_ = -1;
  pid_t lastAwake_ = 0;
  std::optional<int> ending_;
  bool killing_ = false;
  std::thread tracer_;
};

}  // namespace locklab
