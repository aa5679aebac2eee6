#pragma once

#include <fmt/format.h>

#include <string>

namespace locklab {

/// A whole sentence or label in the reader's language, with its arguments filled in.
template <class... Arguments>
std::string translated(const char* english, const Arguments&... arguments) {
  return fmt::format(fmt::runtime(english), arguments...);
}

}  // namespace locklab
