#pragma once

#include "export/recording.hpp"
#include "timeline/timeline_data.hpp"

namespace locklab {

/// What a reader steps through: the question, and then for each frame the narration, the marked
/// code, what Redis holds and the timeline so far. `whole` is the timeline of the recording's run.
std::string steppedFrames(const Recording& recording, const TimelineData& whole);

}  // namespace locklab
