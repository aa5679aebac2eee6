#pragma once

#include <algorithm>

#include "base/language.hpp"
#include "code/workload.hpp"

namespace locklab {

inline constexpr Parameter skew{
    "skew-ms",
    translatable("Skew, ms"),
    translatable("How far the last host's clock is behind the first one's"),
    0,
    86'400'000,
    150};

/// How far a host's clock is behind. The clocks are spread evenly over the skew, and agree in a
/// workload that has no such setting.
inline Millis lagOf(const Settings& settings, int host) {
  if (std::ranges::count(settings.workload->parameters(), &skew) == 0) return {};
  const int gaps = std::max(1, std::min(settings.hosts, settings.workers) - 1);
  return Millis{settings[skew]} * std::min(host, gaps) / gaps;
}

/// The Unix time in milliseconds as this worker's host shows it, given the true time.
inline std::int64_t hostTime(const Worker& me, const Reply& now) {
  return now.number() - lagOf(me.settings(), me.host()).count();
}

}  // namespace locklab
