#pragma once

#include <list>
#include <stop_token>

#include "code/worker.hpp"
#include "engine/requests.hpp"
#include "live/fault_queue.hpp"
#include "live/host_mutex.hpp"
#include "live/journal.hpp"
#include "live/live_program.hpp"
#include "live/live_servers.hpp"
#include "live/merger.hpp"
#include "live/router.hpp"
#include "live/standstill.hpp"
#include "model/random_faults.hpp"

namespace locklab {

/// What the threads of a Live run share.
struct LiveShared {
  const LiveServers& servers;
  Merger& merger;
  FaultQueue& faultQueue;
  std::atomic<int> atWork = 0;  ///< Workers whose main task goes on.
  Standstill standstill{atWork};
};

/// Drives one worker on a thread of its own, against the wall clock.
class LiveWorker : private Environment {
 public:
  using Clock = std::chrono::steady_clock;
  /// The start of the run, on both clocks.
  struct Origin {
    Clock::time_point steady;
    Millis wall{};
  };

  /// The points of the settings' faults must be resolved.
  LiveWorker(const Settings& settings, WorkerId id, std::uint64_t seed, LiveShared& shared,
             HostMutex& hostMutex);
  /// Returns when its program, if it has one, has started.
  void awaitStart(const std::stop_token& stop);
  /// Returns when the worker has ended, is stopped or has failed.
  void run(Origin origin, const std::stop_token& stop);

  // Once `run` has returned:
  const std::string& failure() const { return failure_; }
  bool holdsMutex() const { return holdsMutex_; }
  /// A background task still had its lock when all work was over.
  bool keepsLock() const { return !keptLock_.empty(); }
  std::string_view keptLock() const { return keptLock_; }
  Names missedFaults() const;

 private:
  struct Pending {
    Fault fault;
    PointWatch watch;
  };

  void live();
  std::optional<TaskId> readyTask();
  std::optional<Fault> dueFault(std::optional<TaskId> ready);
  bool applyFault(const Fault& fault);
  bool perform(TaskId task);
  bool await();
  bool lockMutex();
  bool pauseUntil(Instant until);
  bool recordWaitForProgram(const Event& event);

  // live_signals.cpp
  bool isBlocked(TaskId task);
  bool receiveAny();
  void collectSignals(bool all);
  void timeOut(TaskId task);
  void endWait(TaskId task);
  bool awaitSignal(Instant until);
  Delivery holdUp(const Exchange& exchange, Millis time);
  void deliverWhatIsDue();
  Delivery pop(const Exchange& exchange) override;

  Delivery send(const Exchange& exchange) override;
  void record(Event event) override;
  Millis unixTime() override { return origin_.wall + wholeMillis(now()); }
  void startTimer(Millis duration) override { timerEnd_ = now() + duration; }
  bool stopTimer() override { return now() < timerEnd_; }
  Instant now() const { return Clock::now() - origin_.steady; }

  LiveShared* shared_;
  Journal* journal_;
  HostMutex* hostMutex_;
  Worker worker_;
  ProgramClient* program_ = startProgram(worker_);
  Router router_;
  Dice dice_;
  bool diceThrown_ = false;
  std::list<Pending> faults_;
  std::vector<Entry> entries_;

  Origin origin_;
  std::stop_token stop_;
  std::map<TaskId, Instant> wakesAt_;     ///< Of each task that sleeps, or waits by its own timer.
  std::multimap<Instant, Event> heldUp_;  ///< Commands, by when they are to reach their servers.
  std::optional<Millis> holdsUpNextFor_;
  bool leftWaiting_ = false;
  Instant timerEnd_{};
  Instant waitsForProgramSince_{};
  std::string lockInUse_;
  Instant sentAt_{};
  Channel sentOn_ = Channel::none;
  TaskId moving_ = TaskId::main;
  bool afterCommand_ = false;
  bool losesNextReply_ = false;
  bool lingered_ = false;
  bool renewsOnceMore_ = false;
  std::string keptLock_;
  bool holdsMutex_ = false;
  std::string failure_;
};

/// What a Live worker reads from its clock.
Millis wallTime();

/// False if it was stopped first.
bool sleepUntil(LiveWorker::Clock::time_point time, const std::stop_token& stop);

}  // namespace locklab
