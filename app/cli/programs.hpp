#pragma once

#include "options.hpp"

namespace locklab::cli {

/// Those of --program, each started and rehearsed with these settings. Throws InputError or
/// LabError.
std::vector<LockKindPtr> programsFrom(const Options& options, const Settings& settings);

/// Makes the first --program the settings' lock. A search then has two workers, unless told
/// otherwise.
void applyProgram(const Options& options, Settings& settings);

}  // namespace locklab::cli
