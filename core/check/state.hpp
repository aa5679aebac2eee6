#pragma once

#include "check/zone_table.hpp"
#include "oracle/naming.hpp"

namespace locklab {

/// Numbers given to the worlds and worker states that the search has met.
using WorldId = std::uint32_t;
using WorkerStateId = std::uint32_t;
/// That of a worker like the first, before it arrives.
constexpr WorkerStateId absentState = 0;
constexpr WorkerStateId endedState = 1;

constexpr std::uint32_t seatBit(int seat) {
  return 1U << static_cast<unsigned>(seat);
}

/// A whole state, small enough to copy millions of times a second. Workers sit in seats, which
/// the world's tokens refer to, and which symmetry shuffles so that like states look the same.
struct State {
  struct Seat {
    WorkerStateId state = endedState;
    WorkerId worker = WorkerId::nobody;  ///< Who really sits there.
    std::uint16_t firstTimer = 0;        ///< In the zone, the world's timers come first.
    auto operator<=>(const Seat&) const = default;
  };

  /// What is left to spend. The servers' faults are in the world.
  struct Left {
    std::uint8_t stalls = 0;
    std::uint8_t crashes = 0;
    std::uint8_t errors = 0;
    std::uint8_t extraStops = 0;
    std::uint16_t unseated = 0;  ///< Workers that have yet to arrive, and get a seat as others end.
    bool mayStop = true;         ///< False after a stop between timers, until the world changes.

    bool covers(const Left& other) const {
      return stalls >= other.stalls && crashes >= other.crashes && errors >= other.errors &&
             extraStops >= other.extraStops && unseated >= other.unseated &&
             (mayStop || !other.mayStop);
    }
    auto operator<=>(const Left&) const = default;
  };

  WorldId world = 0;
  ZoneId zone = ZoneId::noTimers;
  Left left;
  std::array<Seat, seatCount> seats{};

  auto operator<=>(const State&) const = default;
};

}  // namespace locklab
