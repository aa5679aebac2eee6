#pragma once

#include "check/matrix.hpp"
#include "timeline/comparison.hpp"

namespace locklab {

// Each is one HTML page that loads nothing.

/// A reader steps through it, and it prints as a whole. `scenario` gives the author's words.
std::string runHandout(const std::shared_ptr<const Run>& run, const Scenario& scenario = {});
std::string comparisonHandout(const std::shared_ptr<const Comparison>& comparison);
std::string matrixHandout(const Settings& settings, std::span<const MatrixRow> rows);

}  // namespace locklab
