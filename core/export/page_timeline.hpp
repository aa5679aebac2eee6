#pragma once

#include "drawing/timeline.hpp"
#include "export/reel.hpp"

namespace locklab {

/// A run's whole timeline at the width of a printed page; a long one goes on in further rows.
std::string stillTimeline(const TimelineData& data);
/// What the signs on a timeline mean.
std::string timelineLegend();

/// A timeline that grows as a reader steps, and that scrolls on a narrow screen.
class GrowingTimeline {
 public:
  explicit GrowingTimeline(const TimelineData& whole);

  /// Adds a frame with the run's first events, and gives the pixel of its cursor.
  double show(int frame, std::size_t eventCount, double position);
  std::string markup() const;

 private:
  drawing::Medium medium_;
  TimelineData past_;
  drawing::LaneGeometry lanes_;
  Viewport view_;
  Reel shapes_;
  Reel names_;
};

}  // namespace locklab
