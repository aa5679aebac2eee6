#pragma once

#include "base/time.hpp"
#include "model/ids.hpp"

namespace locklab {

enum class MoveKind : std::uint8_t {
  step,  ///< The worker's next command; it arrives first if it has not yet.
  arrive,
  stall,
  resume,
  crash,
  fail,
  advance,
  end,  ///< Nothing is left to run: read the counter, and see whether the lock can still be had.
};

struct Move {
  MoveKind kind = MoveKind::step;
  WorkerId worker = WorkerId::nobody;
  /// For a stall, 0 is until resumed. For an advance, 0 is to the next timer.
  Millis duration{};

  bool operator==(const Move&) const = default;
};

/// As a schedule spells it: "step A", "advance the clock".
inline std::string textOf(const Move& move) {
  const std::string who = nameOf(move.worker);
  const auto lasting = [&](const std::string& word) {
    return move.duration.count() > 0 ? word + std::to_string(move.duration.count()) + " ms" : "";
  };
  switch (move.kind) {
    case MoveKind::step:
      return "step " + who;
    case MoveKind::arrive:
      return "arrive " + who;
    case MoveKind::stall:
      return "stall " + who + lasting(" for ");
    case MoveKind::resume:
      return "resume " + who;
    case MoveKind::crash:
      return "crash " + who;
    case MoveKind::fail:
      return "fail " + who;
    case MoveKind::advance:
      return "advance the clock" + lasting(" by ");
    case MoveKind::end:
      break;
  }
  return "end the run";
}

}  // namespace locklab
