#pragma once

#include "model/directive.hpp"
#include "step/scheduler.hpp"

namespace locklab {

/// Feeds a PointWatch with one worker's events as a run grows.
class RunWatch {
 public:
  RunWatch(WorkerId worker, Point point) : worker_(worker), watch_(std::move(point)) {}

  /// Only what comes after the run's present end can reach the point.
  void startAt(const Run& run);
  bool reached(const Run& run);

 private:
  void catchUp(const Run& run);

  WorkerId worker_;
  PointWatch watch_;
  std::size_t seen_ = 0;
};

/// Makes the moves that one line of a schedule stands for.
class Following : public Scheduler {
 public:
  /// The directive's point must be resolved.
  Following(Directive directive, const Run& run);

  std::optional<Move> next(const Run& run) override;
  /// Why the line could not be carried out in full; empty if it was.
  const std::string& shortfall() const { return shortfall_; }

 private:
  std::optional<Move> nextForWorker(const Run& run);
  std::optional<Move> nextWhileWaiting(const Run& run);
  std::optional<Move> fallShort(std::string why);

  Directive directive_;
  RunWatch watch_;
  Instant deadline_;
  std::size_t seen_;
  bool played_ = false;
  std::string shortfall_;
};

}  // namespace locklab
