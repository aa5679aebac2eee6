#pragma once

#include <vector>

#include "model/event.hpp"

namespace locklab {

/// What a suspended task asks of whoever drives it.
struct Request {
  enum class Kind : std::uint8_t {
    /// It may be a SUBSCRIBE or UNSUBSCRIBE of one channel, in any of their forms, which goes over
    /// the worker's subscriber connection. It may be a blocking pop: `duration`, if above 0, is
    /// then the client's own timer, at whose end the answer is silence.
    command,
    /// The next message on any of the worker's subscriptions, or nil after `duration`. With
    /// `Millis::max()` it waits for ever.
    receive,
    lockMutex,
    unlockMutex,
    sleep,
    retryPause,  ///< A sleep between two attempts to acquire.
    join,        ///< Until the worker's other tasks have ended.
    // These take no move of their own.
    readClock,
    startTimer,
    stopTimer,  ///< The answer is 1 if it had not run out, and else 0.
  };

  /// What becomes of an error from Redis that no fault explains: see judgeError.
  enum class Errors : std::uint8_t { endTheRun, areRepliesUnlessMalformed, areReplies };

  Kind kind = Kind::command;
  Site site;
  Exchange exchange;  ///< Without its reply.
  Millis duration{};
  Errors errors = Errors::endTheRun;
  Phase phase = Phase::acquire;

  bool sleeps() const { return kind == Kind::sleep || kind == Kind::retryPause; }
  bool isAction() const {
    return kind == Kind::command || kind == Kind::lockMutex || kind == Kind::unlockMutex;
  }
  /// How long a `receive` or a blocking pop may wait. None if for ever.
  std::optional<Millis> longestWait() const;
  /// Of a blocking pop: the client stops waiting before the server does.
  bool clientGivesUpFirst() const;
  bool isImmediate() const {
    return kind == Kind::readClock || kind == Kind::startTimer || kind == Kind::stopTimer;
  }
  bool operator==(const Request& other) const {
    return std::tie(kind, exchange, duration, errors, phase) ==
           std::tie(other.kind, other.exchange, other.duration, other.errors, other.phase);
  }
};

/// What a suspended task is told.
struct Input {
  enum class Kind : std::uint8_t {
    reply,
    workError,
    giveUp,  ///< In a retry pause: its last attempt was its last.
  };

  Reply reply;
  Kind kind = Kind::reply;
};

/// A worker as the engine sees it: any number of tasks, each with a pending request.
class Process {
 public:
  Process() = default;
  Process(const Process&) = delete;
  Process& operator=(const Process&) = delete;
  virtual ~Process() = default;

  virtual WorkerId id() const = 0;
  virtual int host() const = 0;
  /// No task has a higher number than this, less one.
  virtual std::size_t taskCount() const = 0;
  /// Null where there is no such task. It is valid until the next `resume`.
  virtual const Request* request(TaskId task) const = 0;
  /// Runs the task up to its next request.
  virtual void resume(TaskId task, Input input) = 0;
  /// The events that its code has marked since the driver last cleared this. They include what each
  /// task now waits for.
  virtual std::vector<Event>& marks() = 0;

  /// An event at the place where that task stands.
  Event eventIn(TaskId task, EventKind kind, Payload payload = {}) const {
    Event event{kind, std::move(payload), id(), Phase::acquire, task};
    if (const Request* pending = request(task)) {
      event.phase = pending->phase;
      event.site = pending->site;
    }
    return event;
  }
};

}  // namespace locklab
