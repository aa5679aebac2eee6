#pragma once

#include "step/session.hpp"

namespace locklab {

/// The moves that Step needs before it allows one of the search's: stalls before an advance, a
/// resumption before a step.
std::vector<Move> preludeTo(const Move& move, const Scene& scene);

/// "advance the clock" for an advance that goes just as far.
Move inPlainWords(Move move, const Scene& scene);

/// Plays a way that the search found. Empty if Step does not allow it.
std::optional<Run> playInStep(Lab& lab, const Settings& settings, std::span<const Move> way);

/// The same way with its workers named in order of appearance. Only
/// workers that are alike can be renamed, so the result may no longer break anything.
std::vector<Move> renamedInOrder(std::span<const Move> way);

}  // namespace locklab
