#pragma once

#include "options.hpp"

namespace locklab::cli {

/// A file that cannot be saved should be known before the run, not after it. None may take the
/// place of another, or of what is being read: what the options name, and `inputs`. Throws
/// InputError.
void checkOutputs(const Options& options, Names inputs = {});

/// Writes each file that the options ask for. `scenario` gives a handout its author's words.
void saveRun(const Options& options, const std::shared_ptr<const Run>& run,
             const Scenario& scenario = {});

}  // namespace locklab::cli
