#pragma once

#include <filesystem>

#include "step/scenario.hpp"

namespace locklab {

/// A lock file that it names is looked for beside `path`. Throws InputError.
Scenario parseScenario(std::string_view text, const std::filesystem::path& path);

/// Empty if `scenarioText` can write it.
std::string whyNotSavable(const Scenario& scenario);

/// TOML that opens as the same scenario on any machine: a lock file's text is included. Throws
/// InputError.
std::string scenarioText(const Scenario& scenario);

/// A scenario whose schedule is the moves of a run, with the narration of those that `source`
/// chose. The rest of what `source` says, but for its title, is kept for review.
Scenario scenarioOf(const Run& run, const Scenario& source);

/// The totals that an [expect] table may name.
std::map<std::string, std::int64_t> namedTotals(const Run& run);

}  // namespace locklab
