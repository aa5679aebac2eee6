#pragma once

#include <optional>

#include "check/zone.hpp"

namespace locklab {

/// What one move of a search does to the timers.
struct TimerStep {
  std::optional<Delay> delay;
  TimerSources sources;
};

/// How long each step's delay lasts, if timers are to run out just as the steps say; each is as
/// short as the later ones allow. `start` has one value for each timer. None if there are no such
/// times.
std::optional<std::vector<Millis>> durationsOf(Zone start, std::span<const TimerStep> steps);

}  // namespace locklab
