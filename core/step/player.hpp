#pragma once

#include <stop_token>

#include "step/scenario.hpp"
#include "step/session.hpp"

namespace locklab {

/// Plays the scenario's schedule and then the rest of the run, by its seed or else in turns, with
/// the faults of its settings. A failure of the servers, or a stop, ends the run early and is
/// among its caveats. Throws InputError for a line that cannot be carried out.
Run playScenario(Lab& lab, const Scenario& scenario, const std::stop_token& stop = {});

/// Plays exactly these moves. Throws InputError or LabError.
Run playMoves(Lab& lab, const Settings& settings, std::span<const Move> moves);

}  // namespace locklab
