#pragma once

#include "program/program_io.hpp"
#include "program/tracer.hpp"

namespace locklab {

/// The time of day as one worker's process sees it.
struct WallClock {
  Millis atStart = LabClock::epoch;
  bool standsStill = false;  ///< For the lab's own solo runs, in which no time passes.

  auto operator<=>(const WallClock&) const = default;
};

/// One process of a program on the lab clock. It starts in the background as soon as it is made,
/// and can play one worker after another.
class TracedProcess : public Dialogue {
 public:
  /// `seed` decides its random numbers. `places` must outlive it.
  TracedProcess(const ProgramPlan& plan, ProgramSettings settings, RehearsalServer& server,
                const TokenPlaces& places, std::uint64_t seed);

  void beginWorker(WallClock wall);
  ProgramOutput give(const ProgramInput& input) override;
  /// Its runtime's own timers are among these, as to tell them apart it would have to run ahead.
  std::optional<Millis> nextTimer(Millis horizon) override;
  /// Lets time pass until it acts, or for the whole horizon.
  std::optional<TimedOutput> runAhead(Millis horizon);

  Millis now() const { return now_; }
  /// The commands that it waits for.
  const std::vector<SentCommand>& pending() const { return pending_; }
  /// The keys that it has acquired and not released.
  const Names& held() const { return held_; }
  ProgramIo& io() { return io_; }

 private:
  void setTime(Millis time);
  std::optional<Millis> nextDeadline();
  void settle();
  [[noreturn]] void failForEnding(int status);
  ProgramOutput takeOutput();

  Millis patience_;
  const TokenPlaces* places_;
  std::uint64_t seed_;
  ProgramIo io_;
  Instant monotonicAtStart_;
  Tracer tracer_;
  WallClock wall_;
  Millis now_{};
  Millis lastActive_{};
  std::vector<SentCommand> pending_;
  std::string wantedKey_;
  Names held_;
};

}  // namespace locklab
