#pragma once

#include <stop_token>

#include "lab/lab.hpp"
#include "step/scenario.hpp"

// A student's answer to a challenge, as a scenario file.
namespace locklab {

/// The challenge with the moves of a run as its schedule.
Scenario solutionOf(const Scenario& level, const Run& run);

/// A scenario file that answers "it cannot be done".
std::string impossibilityText(Scenario level);

/// All that is believed of a submitted file: neither its lock, its budget nor its goal.
struct Solution {
  std::vector<Directive> schedule;
  bool claimsImpossible = false;
};
/// Throws InputError.
Solution parseSolution(std::string_view text, const std::string& fileName, const Scenario& level);

/// Plays a challenge's schedule and no move more. Throws InputError for a line that the rules or
/// the budget forbid, or LabError.
Run playSolution(Lab& lab, Scenario level, const std::stop_token& stop = {});

}  // namespace locklab
