#pragma once

#include <stop_token>

#include "program/program_io.hpp"

namespace locklab {

/// One process of a program on the wall clock, for Live. It keeps its own tokens.
class LiveProcess : public Dialogue {
 public:
  LiveProcess(const ProgramPlan& plan, ProgramSettings settings, RehearsalServer& server);

  /// Serves its handshakes until it has nothing more to do, so that its start is no part of the
  /// run.
  void awaitStart(const std::stop_token& stop);
  /// What it does later comes with the next input, which may be of the kind `time`.
  ProgramOutput give(const ProgramInput& input) override;
  std::optional<Millis> nextTimer(Millis /*horizon*/) override { return std::nullopt; }
  /// Whether it has acted within that time.
  bool awaitAction(Instant longest);

  void stall();
  void resume();
  void crash();

 private:
  using Clock = std::chrono::steady_clock;

  void receive();
  /// Until it sleeps or, with `orActs`, has acted.
  void awaitSleep(Instant longest, bool orActs, const std::stop_token& stop = {});

  Millis patience_;
  ProgramIo io_;
  GuardedProcess process_;
  ProgramOutput untaken_;
  bool subscribes_ = false;
  Clock::time_point lastActive_ = Clock::now();
};

}  // namespace locklab
