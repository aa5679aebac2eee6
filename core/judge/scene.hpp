#pragma once

#include <map>

#include "judge/invariant.hpp"
#include "model/conditions.hpp"
#include "model/fact_counts.hpp"
#include "model/lock_use.hpp"
#include "model/rules.hpp"
#include "model/settings.hpp"
#include "model/signals.hpp"
#include "model/worker_status.hpp"

namespace locklab {

struct Totals {
  std::int64_t won = 0;
  std::int64_t gaveUp = 0;
  std::int64_t refused = 0;
  std::int64_t failed = 0;
  std::int64_t crashed = 0;
  std::int64_t finished = 0;
  std::int64_t retries = 0;
  std::int64_t commands = 0;
  std::int64_t workCommands = 0;
  std::int64_t writes = 0;      ///< Or, for another workload than the counter, requests answered.
  std::int64_t mostInside = 0;  ///< At once, under any locks.
  Instant lastFinish{};
  Instant waited{};  ///< From the start of an acquire to its success, summed.
  Instant longestWait{};

  void add(const Event& event, Instant sinceAcquireBegan = {});
  /// A lock that lets nobody in breaks nothing, and must not pass for a good one.
  bool anyoneServed() const { return won > 0 || (gaveUp == 0 && workCommands > 0); }
};

struct TaskView {
  Site site;
  std::shared_ptr<const Exchange> next;
  Instant wakesAt{};
};

struct WorkerView {
  WorkerStatus status;
  std::vector<TaskView> tasks{1};  ///< As many as `status` has.
  bool inside = false;
  bool wonThisRound = false;
  Instant beganAt{};
  std::optional<Instant> resumesAt;
  std::shared_ptr<const Exchange> last;
  Event lastNote;  ///< Without a fact until it has noted one.
  Totals totals;

  // Of the task that a step would move.
  Activity activity() const { return status.tasks[indexOf(status.frontTask())].activity; }
  Phase phase() const { return status.tasks[indexOf(status.frontTask())].phase; }
  const TaskView& front() const { return tasks[indexOf(status.frontTask())]; }

  bool ended() const { return status.ended(); }
  /// When that task's sleep ends, or its wait for a signal, if it has a limit.
  std::optional<Instant> wakesAt(TaskId task) const;
};

struct KeyView {
  ServerId server = ServerId::lock;
  std::shared_ptr<const KeyState> state;
  std::optional<Instant> deadline;  ///< The key lives through it, and is gone 1 ms later.
  WorkerId writer = WorkerId::nobody;
};

/// How things stand after some of a run's events: the workers, the keys and the verdicts so far.
struct Scene {
  explicit Scene(const Settings& settings);

  /// `index` is the event's place in its log; what it breaks is added to `found`.
  void apply(const Event& event, std::size_t index, std::vector<Violation>& found);

  const WorkerView& operator[](WorkerId worker) const { return workers[indexOf(worker)]; }
  auto workerIds() const { return firstWorkers(static_cast<int>(workers.size())); }
  const KeyView* keyOn(ServerId server, std::string_view name) const;
  /// Who holds the mutex that this worker waits for, if it does.
  WorkerId blockerOf(WorkerId worker) const;
  /// It has arrived, and nothing keeps it from its next command.
  bool isReady(WorkerId worker) const;
  /// The next end of a sleep, a stall or a key. The clock cannot pass it in one move.
  std::optional<Instant> nextTimer() const;
  /// Where "advance the clock" goes: there, or to an alarm before it.
  std::optional<Instant> nextStop() const;
  /// All that still runs is a background task that was left behind, and would run for ever.
  bool onlyBackgroundRemains() const;
  bool mutexIsHeldFor(WorkerId worker) const {
    return judgeState.mutexHolder(indexOf(worker) % hosts_) != WorkerId::nobody;
  }

  Instant now{};
  std::vector<WorkerView> workers;
  std::vector<KeyView> keys;  ///< In no order.
  Conditions conditions;
  std::map<int, std::shared_ptr<const KeyState>> nodes;  ///< See EventKind::nodeSeen.
  JudgeState judgeState;
  LockUse lockUse;
  Signals inTransit;
  FactCounts factCounts;
  Totals totals;
  std::array<std::int64_t, mostInvariants> breaches{};
  bool over = false;

 private:
  void applyToWorker(const Event& event);
  void applyToKeys(const Event& event);

  std::map<std::pair<ServerId, std::string>, std::size_t> keyPlaces_;
  std::array<std::multiset<Instant>, serverCount> deadlines_;
  InvariantSet judged_;
  int hosts_;
  /// A deadline kept in a value is no timer, so for a lock that reads a clock the lab sets one
  /// this long after each write of the lock key.
  std::optional<Millis> alarmDelay_;
  std::deque<Instant> alarms_;
};

}  // namespace locklab
