#pragma once

#include "judge/run.hpp"

namespace locklab::ui {

/// A stepped run as of the cursor: how things stand, and how they stood one move earlier.
struct Moment {
  Moment(std::shared_ptr<const Run> shown, int cursor)
      : run(std::move(shown)),
        position(cursor),
        firstEvent(run->eventsAfter(std::max(cursor - 1, 0))),
        endEvent(run->eventsAfter(cursor)),
        before(run->sceneAfter(firstEvent)),
        scene(before) {
    std::vector<Violation> known;
    for (std::size_t index = firstEvent; index < endEvent; ++index)
      scene.apply(run->events[index], index, known);
  }

  std::span<const Violation> violations() const { return run->violationsIn(firstEvent, endEvent); }
  WorkerId mover() const {
    return position > 0 ? run->moves[position - 1].move.worker : WorkerId::nobody;
  }
  bool brokenBy(WorkerId worker) const { return mover() == worker && !violations().empty(); }
  bool isLast() const { return position == std::ssize(run->moves); }

  std::shared_ptr<const Run> run;
  int position;
  std::size_t firstEvent;  ///< Of the move just made.
  std::size_t endEvent;
  Scene before;
  Scene scene;
};

}  // namespace locklab::ui
