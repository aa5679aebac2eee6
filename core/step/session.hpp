#pragma once

#include "judge/run.hpp"
#include "step/real_servers.hpp"

namespace locklab {

/// Runs the workers one move at a time on a lab, which it has to itself while it is in use.
class Session : private LabState {
 public:
  static constexpr std::size_t mostMoves = 2'000'000;

  Session(Lab& lab, const Settings& settings);

  /// Throws InputError for a move that the rules forbid, and then nothing has changed.
  void play(const Move& move, int beat = -1);
  /// Returns to just after the first `moveCount` moves, by playing them again from the start.
  void goBack(std::size_t moveCount);

  const Run& run() const { return run_; }
  Run takeRun() && { return std::move(run_); }
  void note(std::string text) { run_.caveats.notes.push_back(std::move(text)); }
  /// The same point with a number in place of "last". Call it before the first move.
  Point resolved(const Point& point);

 private:
  void begin();
  void restart();
  void advance(Millis duration);
  void passOnSignals();

  void start(WorkerId worker) override;
  Process& process(WorkerId worker) override { return workers_[indexOf(worker)]; }
  const WorkerStatus& status(WorkerId worker) const override { return run_.scene[worker].status; }
  const JudgeState& judgeState() const override { return run_.scene.judgeState; }
  const Signals& inTransit() const override { return run_.scene.inTransit; }
  void record(Event event) override;
  bool isDue(WorkerId worker, TaskId task) const override;
  Millis unixTime() override { return LabClock::epoch + servers_.clock(); }
  void startTimer(WorkerId worker, Millis duration) override;
  bool stopTimer(WorkerId worker) override;

  Settings settings_;
  RealServers servers_;
  Oracle oracle_;
  OracleProbe probe_;
  LockWatch watch_;
  Engine engine_;
  std::optional<RoundShape> shape_;
  Run run_;
  std::deque<Worker> workers_;
  std::vector<Millis> timerEnds_;
};

}  // namespace locklab
