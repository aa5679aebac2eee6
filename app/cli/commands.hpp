#pragma once

#include "options.hpp"

namespace locklab::cli {

/// Prints the result. Throws InputError or LabError.
ExitStatus carryOut(const Options& options);

}  // namespace locklab::cli
