#pragma once

#include "judge/scene.hpp"
#include "model/move.hpp"

namespace locklab {

enum class Mode : std::uint8_t { step, live };

/// An invariant is `unjudged` where it is not one of the workload's.
enum class Status : std::uint8_t { holds, violated, unknown, unjudged };
enum class Verdict : std::uint8_t { holds, violated, inconclusive };
using Statuses = std::array<Status, mostInvariants>;
Statuses allUnknown(const Settings& settings);

std::string_view nameOf(Status status);
std::string_view nameOf(Verdict verdict);
/// Invariants that are `allowed` to break do not count, unless nothing at all is known.
Verdict verdictOf(const Statuses& statuses, InvariantSet allowed = {});
InvariantSet violatedIn(const Statuses& statuses);
/// What a reader of any verdict on these settings should know.
Names remarksOn(const Settings& settings);
/// False where "holds" would be about another lock than its author meant.
bool mayHold(const Settings& settings);

struct PlayedMove {
  Move move;
  std::size_t eventsEnd = 0;  ///< How many events the run has once it is played.
  int beat = -1;              ///< The line of the scenario's schedule that chose it, if one did.
};

/// What the events alone do not say about how far a run can be trusted.
struct Caveats {
  std::string failure;   ///< Why it was cut short, if it was.
  InvariantSet doubted;  ///< These may have been broken unseen.
  Names notes;
  InvariantSet unjudged;         ///< It was recorded before these existed.
  std::string whyNotReplayable;  ///< Where only the run itself could see it.
};

/// A run as plain data: its events, and what the invariants make of them.
struct Run {
  static constexpr std::size_t mostEvents = 12'000'000;

  Run(Settings runSettings, Mode runMode)
      : settings(std::move(runSettings)), mode(runMode), scene(settings) {}

  void append(Event event);
  Scene sceneAfter(std::size_t eventCount) const;
  std::size_t eventsAfter(std::size_t moveCount) const {
    return moveCount == 0 ? setUpEnd : moves[moveCount - 1].eventsEnd;
  }
  std::vector<Move> schedule() const;
  /// Those that events [first, end) broke.
  std::span<const Violation> violationsIn(std::size_t first, std::size_t end) const;
  /// Null if it was not broken.
  const Violation* firstViolationOf(InvariantId id) const;

  Statuses statuses() const;
  Verdict verdict() const { return verdictOf(statuses()); }
  /// The caveats, and what else a reader of the verdict should know.
  Names notes() const;

  Settings settings;
  Mode mode;
  EventLog events;
  std::vector<Violation> violations;
  std::vector<PlayedMove> moves;  ///< Empty in Live.
  std::size_t setUpEnd = 0;       ///< In Step, the events before the first move.
  Scene scene;                    ///< After the last event.
  Caveats caveats;
  std::string firstRedisError;
};

/// "The first attempt ended at SET … → OK.", to show an author which `need` was never met.
std::string firstFailedAttempt(const Run& run);

/// A sentence that quotes an error of Redis, or empty if the event is no such reply.
std::string redisErrorIn(const Event& event);

}  // namespace locklab
