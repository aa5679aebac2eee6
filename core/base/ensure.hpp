#pragma once

#include <source_location>
#include <string>

#include "base/errors.hpp"

namespace locklab {

/// Asserts what the engine relies on, in every build. A failure ends the run with no verdict, which
/// is better than a false one.
inline void ensure(bool condition, const char* claim,
                   std::source_location where = std::source_location::current()) {
  if (condition) return;
  throw LabError(translated("a bug in Lock Lab: it is not true that {} (line {} of {})", claim,
                            where.line(), where.function_name()));
}

}  // namespace locklab
