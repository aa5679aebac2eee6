#pragma once

#include <cstdint>
#include <string>

#include "base/errors.hpp"
#include "base/files.hpp"
#include "base/language.hpp"

namespace locklab {

/// Of scenarios and lock files.
constexpr int formatVersion = 1;
constexpr int traceVersion = 2;

constexpr std::size_t mostTomlBytes = 4 * mebibyte;
constexpr std::size_t mostTraceBytes = 2048 * mebibyte;

inline void checkFormatVersion(std::int64_t version, int newest = formatVersion) {
  if (version >= 1 && version <= newest) return;
  const std::string known =
      newest > 1 ? translated("versions 1 to {}", newest) : translated("version {}", newest);
  throw InputError(version > newest
                       ? translated("the file has format version {}, and this Lock Lab reads {}: "
                                    "open it with a newer Lock Lab",
                                    version, known)
                       : translated("the file has format version {}, and this Lock Lab reads {}",
                                    version, known));
}

}  // namespace locklab
