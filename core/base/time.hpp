#pragma once

#include <chrono>

namespace locklab {

using Millis = std::chrono::milliseconds;

/// Time since the start of a run.
using Instant = std::chrono::nanoseconds;

constexpr Millis wholeMillis(Instant instant) {
  return std::chrono::duration_cast<Millis>(instant);
}

constexpr double fractionalMillis(Instant instant) {
  return std::chrono::duration<double, std::milli>(instant).count();
}

}  // namespace locklab
