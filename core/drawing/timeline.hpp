#pragma once

#include "drawing/lane_geometry.hpp"
#include "timeline/timeline_data.hpp"
#include "timeline/viewport.hpp"

namespace locklab::drawing {

struct Cursor {
  double position = 0;
  bool fadesFuture = false;
};

/// The positions from the start of a run to `end`, with a margin.
std::pair<double, double> wholeStretch(bool stepped, double end);

/// Lays out what is in view. Its cost follows the pixels, not the events. A label that would touch
/// another or be cut off is moved, or else left out.
Drawing timeline(const TimelineData& data, const Viewport& view, const LaneGeometry& lanes,
                 const Medium& medium, std::optional<Cursor> cursor = std::nullopt);

}  // namespace locklab::drawing
