#pragma once

#include "live/variants.hpp"

namespace locklab {

/// A lesson and its cure, or the lesson that it cures and itself. Empty if it has neither.
/// Throws InputError if its cure cannot be read.
std::vector<Variant> problemAndCure(const Scenario& scenario);

}  // namespace locklab
