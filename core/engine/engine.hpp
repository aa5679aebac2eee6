#pragma once

#include "engine/lock_watch.hpp"
#include "engine/requests.hpp"
#include "engine/solo_runs.hpp"
#include "model/signals.hpp"
#include "redis/subscribers.hpp"

namespace locklab {

/// Where a move's commands and faults land: real servers in Step, and in Check what real servers
/// have answered.
class Servers : public KeySource {
 public:
  struct Sent {
    Reply reply;
    ServerEdits edits;
  };

  /// Silence if the worker cannot reach the server.
  virtual Sent send(WorkerId worker, const Exchange& exchange) = 0;
  /// For the lab's own solo runs.
  virtual Reply sendForLab(const Exchange& exchange) = 0;
  /// It ends a transaction.
  virtual void disconnect(WorkerId worker, ServerId server) = 0;
  /// What the last command to that server has published.
  virtual std::vector<Message> takeMessages(ServerId server) = 0;
  virtual void dropSubscriptions(WorkerId worker, ServerId server) = 0;
  /// Whether that connection is between a MULTI and the end of that.
  virtual bool queuesFor(WorkerId worker, ServerId server) const = 0;
  virtual ServerEdits applyFault(const Move& fault) = 0;
  virtual ServerEdits passTime(Millis time) = 0;
  /// Puts every server back to work.
  virtual void repair() = 0;
};

/// The rest of a state: its workers, their timers, and what the invariants remember.
class LabState {
 public:
  LabState() = default;
  LabState(const LabState&) = delete;
  LabState& operator=(const LabState&) = delete;
  virtual ~LabState() = default;

  /// Runs its code up to the first request.
  virtual void start(WorkerId worker) = 0;
  virtual Process& process(WorkerId worker) = 0;
  virtual const WorkerStatus& status(WorkerId worker) const = 0;
  virtual const JudgeState& judgeState() const = 0;
  virtual const Signals& inTransit() const = 0;
  /// Judges it, and enters it in the judge's state and in its worker's status.
  virtual void record(Event event) = 0;

  /// Whether that task's sleep, or the limit of its wait, has run out.
  virtual bool isDue(WorkerId worker, TaskId task) const = 0;
  virtual Millis unixTime() = 0;
  /// The timer that a worker's code sets for itself; see Environment.
  virtual void startTimer(WorkerId worker, Millis duration) = 0;
  virtual bool stopTimer(WorkerId worker) = 0;
};

/// What each move does, for Step and Check alike. The move must be enabled: see model/rules.hpp.
class Engine {
 public:
  Engine(const Settings& settings, LabState& state, Servers& servers, LockWatch& watch)
      : settings_(&settings), state_(&state), servers_(&servers), watch_(&watch) {}

  void applyToWorker(const Move& move);
  void applyToServers(const Move& fault);
  /// An advance of the clock is this, and then `wake` for each worker.
  void passTime(Millis time);
  /// Lets its tasks that are due go on, unless it is stalled. A wait for a signal times out even
  /// then.
  void wake(WorkerId worker);
  /// Makes ready those of its tasks for which a signal has come. Any move may be followed by this
  /// for any worker, as an advance is by `wake`.
  void unblock(WorkerId worker);
  /// Ends its retry pause, however long that was to last.
  void endPause(WorkerId worker, Input::Kind how);
  /// `lingers` says whether all that a worker still runs is a background task.
  void end(const std::function<bool(WorkerId)>& lingers);

  /// Every move ends with this. It looks at the locks that the move has released or struck.
  void probeAtRest(const LockUse& use);
  bool hasLocksToProbe() const { return !toProbe_.empty(); }
  void probeAllAtRest(const LockUse& use);
  /// Follows `unblock`: it looks whether a release has left these to wait for a lock that is free.
  void probeWhileWaiting(const IdleWaiters& waiters);

  /// For code that the lab runs for itself. The keys that it changes are no events.
  SoloContext soloContext();

 private:
  class WorkerEnvironment;

  void step(const Move& move);
  void arrive(WorkerId worker);
  void resume(WorkerId worker, TaskId task, Input input);
  const Signals& inTransit() const { return state_->inTransit(); }

  // signalling.cpp
  void timeOut(WorkerId worker, TaskId task);
  void takeSignal(WorkerId worker, TaskId task, bool losesReply, Environment& environment);
  void deliverHeldUp(WorkerId worker);
  Servers::Sent popAside(const Exchange& pop);
  void recordCommand(const Event& command, Servers::Sent sent);
  void servePops(ServerId server, Names filled);
  void dropPopsAfter(const Move& fault);
  void answerPop(const Signals::Item& pop, Reply reply, ServerEdits edits = {});

  void recordCause(const Event& cause, ServerEdits edits);
  void recordOfWorker(Event event);
  void recordAll(std::vector<Event> events);

  const Settings* settings_;
  LabState* state_;
  Servers* servers_;
  LockWatch* watch_;
  Names toProbe_;  ///< An empty name stands for every lock.
};

}  // namespace locklab
