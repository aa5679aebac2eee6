#pragma once

#include "base/language.hpp"
#include "model/event.hpp"

namespace locklab {

/// A place in a worker's round, named in the workload's terms so that it suits any lock.
struct Point {
  enum class Side : std::uint8_t { before, after, inside };
  static constexpr int any = 0;
  static constexpr int last = -1;

  Side side = Side::before;
  int ordinal = any;           ///< Among the round's matching commands, from 1.
  std::optional<Phase> phase;  ///< Matches every command of this phase, or else
  std::string name;            ///< those with this verb or label.
};

/// "stall A for 300 ms before its DEL", "restart server 1 at 150 ms". It strikes once.
struct Fault {
  Move move;
  WorkerId worker = WorkerId::nobody;  ///< Whose `point` sets it off; nobody, if `time` does.
  Point point;
  Millis time{};
  std::string text;
};

inline std::string missedFaultNote(const Fault& fault, std::string why = {}) {
  if (why.empty())
    why = fault.worker == WorkerId::nobody
              ? translated("the run ended first")
              : translated("{} did not get there", nameOf(fault.worker));
  return translated("The fault \"{}\" never struck: {}.", fault.text, why);
}

/// Follows one worker's events to tell when it stands at a point.
class PointWatch {
 public:
  explicit PointWatch(Point point) : point_(std::move(point)) {}

  void see(const Event& event) {
    if (event.kind == EventKind::began) matched_ = 0;
    if (event.kind == EventKind::entered && point_.side == Point::Side::inside) passed_ = true;
    if (!event.isAction() || event.kind == EventKind::ranLate ||
        !matches(event.phase, event.exchange()))
      return;
    if (point_.side == Point::Side::after && isDue()) passed_ = true;
    ++matched_;
  }

  /// What has been seen so far counts towards an ordinal, but does not reach the point.
  void startHere() { passed_ = false; }

  bool passed() const { return passed_; }
  /// `next` is null where the next action is on a mutex.
  bool standsBefore(Phase phase, const Exchange* next) const {
    return point_.side == Point::Side::before && matches(phase, next) && isDue();
  }

 private:
  bool isDue() const { return point_.ordinal == Point::any || point_.ordinal == matched_ + 1; }
  bool matches(Phase phase, const Exchange* exchange) const {
    if (point_.phase) return *point_.phase == phase;
    return exchange != nullptr &&
           (exchange->command.is(point_.name) || sameIgnoringCase(exchange->label, point_.name));
  }

  Point point_;
  int matched_ = 0;
  bool passed_ = false;
};

}  // namespace locklab
