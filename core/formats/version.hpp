#pragma once

#include <cstdint>
#include <string>

#include "base/errors.hpp"
#include "base/files.hpp"

namespace locklab {

/// Of scenarios, lock files and traces alike.
constexpr int formatVersion = 1;

constexpr std::size_t mostTomlBytes = 4 * mebibyte;
constexpr std::size_t mostTraceBytes = 2048 * mebibyte;

inline void checkFormatVersion(std::int64_t version) {
  if (version == formatVersion) return;
  throw InputError("the file has format version " + std::to_string(version) +
                   ", and this Lock Lab reads version " + std::to_string(formatVersion) +
                   (version > formatVersion ? ": open it with a newer Lock Lab" : ""));
}

}  // namespace locklab
