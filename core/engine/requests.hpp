#pragma once

#include "engine/redis_errors.hpp"

// How a worker's request is performed. Step, Check, Live and the lab's own solo runs all come here.
namespace locklab {

/// What came of sending a command.
struct Delivery {
  Reply reply;
  bool replyLost = false;
  ServerTrouble trouble;
  Exchange::Pending pending = Exchange::Pending::no;
};

/// What one worker's requests act on.
class Environment {
 public:
  Environment() = default;
  Environment(const Environment&) = delete;
  Environment& operator=(const Environment&) = delete;
  virtual ~Environment() = default;

  virtual Delivery send(const Exchange& exchange) = 0;
  /// A blocking pop. Unless this is overridden, one that finds nothing times out at once.
  virtual Delivery pop(const Exchange& exchange);
  /// An event of the kind `command` is always that of the last `send`.
  virtual void record(Event event) = 0;
  virtual Millis unixTime() = 0;
  virtual void startTimer(Millis duration) = 0;
  /// False if it had run out.
  virtual bool stopTimer() = 0;
};

/// Performs a task's command, or its action on a mutex, which must be free to take. A `receive`
/// comes here only in a solo run, where nobody publishes, and times out at once.
void performRequest(Process& worker, TaskId task, Environment& environment);

/// Ends a task's wait with a message or the answer to its pop, or with neither if that is null.
void receive(Process& worker, TaskId task, std::shared_ptr<const Exchange> signal,
             Environment& environment);

/// Records what the worker's code has marked, and answers the requests that take no move.
void settle(Process& worker, Environment& environment);

inline void resumeTask(Process& worker, TaskId task, Input input, Environment& environment) {
  worker.resume(task, std::move(input));
  settle(worker, environment);
}

Event commandEvent(const Process& worker, TaskId task, const Delivery& delivery);

}  // namespace locklab
