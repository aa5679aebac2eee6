#pragma once

#include "model/move.hpp"
#include "model/point.hpp"

namespace locklab {

/// One line of a scenario's schedule. It may stand for any number of moves.
struct Directive {
  enum class Kind : std::uint8_t {
    move,
    runUntil,       ///< `move.worker`, until it stands at `point`.
    runToEnd,       ///< `move.worker`.
    waitForExpiry,  ///< Until a key of the lock's server has expired.
    wait,           ///< For `move.duration`.
  };

  Kind kind = Kind::move;
  Move move;
  Point point;
  std::string text;
  std::string place;  ///< "file:line"
  std::string say;    ///< The narration for its last move.

  static Directive of(const Move& move) { return {Kind::move, move, {}, textOf(move)}; }
};

}  // namespace locklab
