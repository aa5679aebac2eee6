#pragma once

#include <deque>

#include "code/lock.hpp"
#include "program/live_process.hpp"

namespace locklab {

/// Makes a program's commands and timers the requests of a worker's tasks. What the program does
/// for an acquire or a release belongs to the main task, and what it does by itself in between,
/// such as renewing, to one background task. Each task sends its commands in the order they were
/// written.
class ProgramClient : public LockClient {
 public:
  explicit ProgramClient(Worker& me) : me_(&me), tokens_(me.identity().token) {}

  /// Gives it a process on the wall clock. Its tasks then wait with `receive`, which the driver
  /// must end when that process acts. With `outlastsRelease` it is served while it holds nothing,
  /// too.
  void startLive(bool outlastsRelease);
  /// Null on the lab clock. It may be another one after the first acquire.
  LiveProcess* live() const { return live_; }

  /// Gives the program a line, and returns its answer. `attempts` is that of the lock.
  Task<std::string> ask(std::string line, Phase phase, std::int64_t attempts);
  std::string memory() const override;

 private:
  struct Queued {
    SentCommand sent;
    Phase phase = Phase::acquire;
    Millis sentAt{};
  };
  using Queue = std::deque<Queued>;

  Task<> readClock();
  void open(std::int64_t attempts);
  void startLiveProcess(ProgramSettings given);
  bool mayActByItself();
  void give(ProgramInput input, Queue& queue, Phase phase);
  void enqueue(SentCommand sent, Queue& queue, Phase phase);
  Millis horizon() const;
  std::optional<Millis> nextTimer();
  Task<> sendNext(Queue& queue, Phase phase);
  Task<> wait(Queue& queue, Phase phase);
  Task<> runInBackground();
  void takeOverBackground();
  void handOverToBackground();
  bool isSolo() const { return me_->id() == WorkerId::nobody; }

  Worker* me_;
  std::unique_ptr<Dialogue> dialogue_;
  LiveProcess* live_ = nullptr;
  bool outlastsRelease_ = false;
  bool hasAsked_ = false;
  int holds_ = 0;
  TokenNames tokens_;
  Millis arrival_{};
  Millis now_{};                 ///< Since its arrival.
  std::optional<Millis> timer_;  ///< Or, if it has none, as far as the lab has looked for one.
  Queue main_;
  Queue background_;
  bool backgroundRuns_ = false;
  bool isAsking_ = false;
  bool subscribes_ = false;
  bool usesTransactions_ = false;
  std::optional<std::string> answer_;
  std::string heard_;  ///< The texts of its replies, in which the checker may find others' tokens.
};

}  // namespace locklab
