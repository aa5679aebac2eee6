#pragma once

#include <cmath>

#include "drawing/shapes.hpp"

namespace locklab::drawing {

/// Where a timeline's lanes are: the axis, the lock, as many workers as fit, the gauge.
struct LaneGeometry {
  static constexpr int axisHeight = 18;

  LaneGeometry(const Medium& medium, double height, int workers, int scrolledTo = 0)
      : top(medium.px(axisHeight)),
        laneHeight(std::clamp((height - top) / (workers + 2), medium.px(16), medium.px(64))),
        visibleWorkers(
            std::clamp(static_cast<int>((height - top) / laneHeight + 0.01) - 2, 1, workers)),
        firstWorker(std::min(scrolledTo, workers - visibleWorkers)) {}

  static double heightFor(const Medium& medium, int workers, int eachLane) {
    return medium.px(axisHeight) + (workers + 2) * medium.px(eachLane);
  }
  /// The lanes' names stand before this.
  static double leftFor(const Medium& medium) { return medium.px(66); }

  double lockY() const { return top + laneHeight / 2; }
  double gaugeY() const { return lockY() + laneHeight * (visibleWorkers + 1); }
  double bottom() const { return gaugeY() + laneHeight / 2; }
  /// A worker that is scrolled out of view is placed at the edge that it is beyond.
  double workerY(WorkerId worker) const {
    return lockY() + laneHeight * (1 + std::clamp<double>(indexOf(worker) - firstWorker, -0.5,
                                                          visibleWorkers - 0.5));
  }
  WorkerId workerAtY(double y) const {
    const auto lane = static_cast<int>(std::floor((y - top) / laneHeight)) - 1;
    return lane >= 0 && lane < visibleWorkers ? workerAt(firstWorker + lane) : WorkerId::nobody;
  }
  auto workers() const {
    return std::views::iota(firstWorker, firstWorker + visibleWorkers) |
           std::views::transform(workerAt);
  }

  double top;
  double laneHeight;
  int visibleWorkers;
  int firstWorker;
};

}  // namespace locklab::drawing
