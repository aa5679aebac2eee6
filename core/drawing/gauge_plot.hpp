#pragma once

#include "drawing/shapes.hpp"
#include "timeline/timeline_data.hpp"

namespace locklab::drawing {

/// How much of a run a plot shows: up to a position of the timeline, which is at `now`.
struct PlotEnd {
  double position = TimelineData::stillOpen;
  Instant now = Instant::max();
};

/// The workload's gauge over time, against what it should be or stay under.
Drawing gaugePlot(const TimelineData& data, double width, double height, const Medium& medium,
                  PlotEnd end = {});

}  // namespace locklab::drawing
