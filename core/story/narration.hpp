#pragma once

#include "judge/run.hpp"

namespace locklab {

/// What one move did, in a sentence or two made from its events alone.
/// `before` is the judge's state as the move found it.
std::string narrate(const Run& run, std::size_t move, const JudgeState& before);

/// "The counter is 2 after 3 acknowledged writes. The critical section was entered 3 times."
std::string totalsSentence(const Run& run);

/// "Broken in this run: no-mis-delete.", for a run that is over.
std::string verdictSentence(const Run& run);

}  // namespace locklab
