#pragma once

#include "step/scenario.hpp"
#include "terminal.hpp"

namespace locklab::cli {

/// A run's events with a lane for each worker, and its violations and narration in between.
/// Of a long run it prints the start and what surrounds the first violations, unless `everything`.
void printLanes(const Terminal& out, const Run& run, const Scenario* narrator, bool everything);

}  // namespace locklab::cli
