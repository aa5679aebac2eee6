#pragma once

#include "options.hpp"

namespace locklab::cli {

/// Prints a row for each file of `submissions`, which is a folder; for one file, each check and a
/// counterexample. The assignment is the options' subject. Throws InputError or LabError.
ExitStatus gradeCommand(const Options& options, const std::string& submissions,
                        std::chrono::seconds timeForEach);

/// The end of `list`.
void printAssignments();

}  // namespace locklab::cli
