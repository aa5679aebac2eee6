#pragma once

#include "options.hpp"

namespace locklab::cli {

/// True for `course`, and for a `run` that names a course. Throws InputError.
bool isAboutCourse(const Options& options);

/// Lists the built-in courses or one course's lessons, and records that course for --html.
ExitStatus courseCommand(const Options& options);

}  // namespace locklab::cli
