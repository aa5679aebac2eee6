#include "check/timing.hpp"

namespace locklab {
namespace {

/// Two markers begin alike, and only the first takes part in the first delay. Both take part in
/// each later advance, so at the end they differ by whatever that delay can have been.
std::optional<Millis> shortestFirstDelay(Zone zone, std::span<const TimerStep> steps) {
  TimerSources sources;
  for (int timer = 0; timer < zone.timerCount(); ++timer)
    sources.push_back(TimerSource::existing(timer));
  sources.insert(sources.end(), 2, TimerSource::starting(Millis{1}));
  zone = zone.withTimers(sources);
  for (const TimerStep& step : steps) {
    const int first = zone.timerCount() - 2;
    if (step.delay) {
      const TimerSet both = step.delay->isJump ? 0 : timerBit(first) | timerBit(first + 1);
      if (!zone.apply(*step.delay, &step == steps.data() ? timerBit(first) : both))
        return std::nullopt;
    }
    sources = step.sources;
    sources.insert(sources.end(), {TimerSource::existing(first), TimerSource::existing(first + 1)});
    zone = zone.withTimers(sources);
  }
  return zone.leastGap(zone.timerCount() - 2, zone.timerCount() - 1);
}

}  // namespace

std::optional<std::vector<Millis>> durationsOf(Zone start, std::span<const TimerStep> steps) {
  std::vector<Millis> durations(steps.size());
  for (std::size_t index = 0; index < steps.size(); ++index) {
    if (std::optional<Delay> delay = steps[index].delay) {
      const auto duration = shortestFirstDelay(start, steps.subspan(index));
      if (!duration) return std::nullopt;
      durations[index] = delay->least = delay->most = *duration;
      if (!start.apply(*delay)) return std::nullopt;
    }
    start = start.withTimers(steps[index].sources);
  }
  return durations;
}

}  // namespace locklab
