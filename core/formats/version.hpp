#pragma once

#include <cstdint>
#include <string>

#include "base/errors.hpp"
#include "base/files.hpp"

namespace locklab {

/// Of scenarios and lock files.
constexpr int formatVersion = 1;
constexpr int traceVersion = 2;

constexpr std::size_t mostTomlBytes = 4 * mebibyte;
constexpr std::size_t mostTraceBytes = 2048 * mebibyte;

inline void checkFormatVersion(std::int64_t version, int newest = formatVersion) {
  if (version >= 1 && version <= newest) return;
  throw InputError("the file has format version " + std::to_string(version) +
                   ", and this Lock Lab reads " + (newest > 1 ? "versions 1 to " : "version ") +
                   std::to_string(newest) +
                   (version > newest ? ": open it with a newer Lock Lab" : ""));
}

}  // namespace locklab
