#pragma once

#include "judge/run.hpp"

namespace locklab {

/// A stepped run as of the cursor: how things stand, and how they stood one move earlier.
struct Moment {
  Moment(std::shared_ptr<const Run> shown, int cursor)
      : run(std::move(shown)), before(run->settings), scene(before) {
    advanceTo(cursor);
  }

  /// `cursor` must be past the present position.
  void advanceTo(int cursor) {
    position = cursor;
    firstEvent = run->eventsAfter(std::max(cursor - 1, 0));
    applyUntil(firstEvent);
    before = scene;
    applyUntil(run->eventsAfter(cursor));
  }

  std::span<const Violation> violations() const { return run->violationsIn(firstEvent, endEvent); }
  WorkerId mover() const {
    return position > 0 ? run->moves[position - 1].move.worker : WorkerId::nobody;
  }
  bool brokenBy(WorkerId worker) const { return mover() == worker && !violations().empty(); }
  bool isLast() const { return position == std::ssize(run->moves); }

  /// What the worker will do next, but a command that has just broken something keeps the mark.
  Site markedSite(WorkerId worker) const {
    Site site = scene[worker].front().site;
    for (std::size_t index = firstEvent; brokenBy(worker) && index < endEvent; ++index) {
      if (run->events[index].isAction()) site = run->events[index].site;
    }
    return site;
  }

  std::shared_ptr<const Run> run;
  int position = 0;
  std::size_t firstEvent = 0;  ///< Of the move just made.
  std::size_t endEvent = 0;
  Scene before;
  Scene scene;

 private:
  void applyUntil(std::size_t eventCount) {
    std::vector<Violation> known;
    for (; endEvent < eventCount; ++endEvent) scene.apply(run->events[endEvent], endEvent, known);
  }
};

}  // namespace locklab
