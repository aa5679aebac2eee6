#pragma once

#include <deque>

#include "code/lock.hpp"
#include "program/dialogue.hpp"
#include "program/tokens.hpp"

namespace locklab {

/// Makes a program's commands and timers the requests of a worker's tasks. What the program does
/// for an acquire or a release belongs to the main task, and what it does by itself in between,
/// such as renewing, to one background task. Each task sends its commands in the order they were
/// written.
class ProgramClient : public LockClient {
 public:
  /// A client that has a dialogue already is one of Live.
  explicit ProgramClient(Worker& me, std::unique_ptr<Dialogue> live = nullptr);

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
  bool isLive_;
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
