#include "check/zone.hpp"

#include <algorithm>
#include <utility>

#include "base/ensure.hpp"

namespace locklab {

Zone Zone::withTimers(std::span<const TimerSource> sources) const {
  ensure(sources.size() <= mostTimers + 2, "the timers fit a zone");
  // Each is an old timer, or the constant 0, plus an offset.
  const auto partsOf = [&](int index) -> std::pair<int, std::int64_t> {
    if (index == 0) return {0, 0};
    const TimerSource source = sources[index - 1];
    return {source.isNew() ? 0 : source.timer() + 1,
            source.isNew() ? source.duration().count() : 0};
  };
  Zone next;
  next.size_ = static_cast<int>(sources.size()) + 1;
  next.bounds_.resize((sources.size() + 1) * (sources.size() + 1));
  for (int row = 0; row < next.size_; ++row) {
    const auto [oldRow, rowOffset] = partsOf(row);
    for (int column = 0; column < next.size_; ++column) {
      const auto [oldColumn, columnOffset] = partsOf(column);
      next.bound(row, column) = bound(oldRow, oldColumn) + rowOffset - columnOffset;
    }
  }
  return next;
}

void Zone::shift(const Delay& delay, TimerSet markers) {
  const TimerSet moved = delay.timers | markers;
  const auto moves = [&](int index) { return index > 0 && (moved & timerBit(index - 1)) != 0; };
  for (int moving = 1; moving < size_; ++moving) {
    for (int still = 0; still < size_ && moves(moving); ++still) {
      if (moves(still)) continue;
      bound(moving, still) -= delay.least.count();
      bound(still, moving) += delay.most.count();
    }
  }
}

bool Zone::constrain(int left, int right, std::int64_t most) {
  if (most + bound(right, left) < 0) return false;
  if (most >= bound(left, right)) return true;
  for (int from = 0; from < size_; ++from) {
    for (int to = 0; to < size_; ++to)
      bound(from, to) = std::min(bound(from, to), bound(from, left) + most + bound(right, to));
  }
  return true;
}

bool Zone::decide(int timer, bool fires, bool isJump) {
  if (!fires) return constrain(0, timer + 1, -1);
  return constrain(timer + 1, 0, 0) && (isJump || constrain(0, timer + 1, 0));
}

bool Zone::apply(const Delay& delay, TimerSet markers) {
  shift(delay, markers);
  for (int timer = 0; timer < timerCount(); ++timer) {
    if ((delay.timers & timerBit(timer)) != 0 &&
        !decide(timer, (delay.fired & timerBit(timer)) != 0, delay.isJump))
      return false;
  }
  return true;
}

std::vector<std::pair<TimerSet, Zone>> Zone::outcomesOf(const Delay& delay) const {
  std::vector<std::pair<TimerSet, Zone>> outcomes{{0, *this}};
  outcomes.front().second.shift(delay, 0);
  for (int timer = 0; timer < timerCount(); ++timer) {
    if ((delay.timers & timerBit(timer)) == 0) continue;
    for (auto& [fired, zone] : std::exchange(outcomes, {})) {
      if (Zone copy = zone; copy.decide(timer, true, delay.isJump))
        outcomes.emplace_back(fired | timerBit(timer), std::move(copy));
      if (zone.decide(timer, false, delay.isJump)) outcomes.emplace_back(fired, std::move(zone));
    }
  }
  return outcomes;
}

Zone Zone::hullWith(const Zone& other) const {
  Zone hull = *this;
  std::ranges::transform(bounds_, other.bounds_, hull.bounds_.begin(), std::ranges::max);
  return hull;
}

bool Zone::includes(const Zone& other) const {
  return std::ranges::equal(bounds_, other.bounds_, std::greater_equal());
}

}  // namespace locklab
