#pragma once

#include <absl/container/inlined_vector.h>

#include <span>
#include <vector>

#include "base/time.hpp"

namespace locklab {

/// A bit for each timer of a zone.
using TimerSet = std::uint64_t;
constexpr int mostTimers = 60;

constexpr TimerSet timerBit(int timer) {
  return TimerSet{1} << static_cast<unsigned>(timer);
}

/// Where a timer of the next state comes from: one of this state's, or a new one.
class TimerSource {
 public:
  static TimerSource existing(int timer) { return TimerSource(-timer); }
  static TimerSource starting(Millis duration) { return TimerSource(duration.count()); }

  bool isNew() const { return code_ > 0; }
  int timer() const { return static_cast<int>(-code_); }
  Millis duration() const { return Millis{code_}; }

  bool operator==(const TimerSource&) const = default;
  template <class Hash>
  friend Hash AbslHashValue(Hash hash, TimerSource source) {
    return Hash::combine(std::move(hash), source.code_);
  }

 private:
  explicit TimerSource(std::int64_t code) : code_(code) {}
  std::int64_t code_;
};
using TimerSources = absl::InlinedVector<TimerSource, 12>;

/// Time passing for some timers: for all in an advance of the clock, and for one server's in a
/// jump.
struct Delay {
  static constexpr Millis unlimited{std::int64_t{1} << 50U};

  TimerSet timers = 0;
  Millis least{1};
  Millis most = unlimited;
  bool isJump = false;  ///< It may go past the end of a timer, where an advance must stop.
  TimerSet fired = 0;   ///< Those that run out.

  bool operator==(const Delay&) const = default;
  template <class Hash>
  friend Hash AbslHashValue(Hash hash, const Delay& delay) {
    return Hash::combine(std::move(hash), delay.timers, delay.least.count(), delay.most.count(),
                         delay.isJump, delay.fired);
  }
};

/// A set of values for the time left on each timer, as in timed automata: it has an upper bound for
/// each timer, for its negative, and for each difference of two. Times are whole milliseconds.
class Zone {
 public:
  int timerCount() const { return size_ - 1; }
  Millis leastLeft(int timer) const { return Millis{-bound(0, timer + 1)}; }
  Millis mostLeft(int timer) const { return Millis{bound(timer + 1, 0)}; }
  /// The least by which `later` outlasts `earlier`.
  Millis leastGap(int earlier, int later) const { return Millis{-bound(earlier + 1, later + 1)}; }

  Zone withTimers(std::span<const TimerSource> sources) const;
  /// False if that cannot happen. The `markers` are moved too, but never run out.
  bool apply(const Delay& delay, TimerSet markers = 0);
  /// Each set of timers that may run out in the delay, with the zone after that.
  std::vector<std::pair<TimerSet, Zone>> outcomesOf(const Delay& delay) const;
  bool includes(const Zone& other) const;
  /// The smallest zone that includes both.
  Zone hullWith(const Zone& other) const;

  bool operator==(const Zone&) const = default;
  template <class Hash>
  friend Hash AbslHashValue(Hash hash, const Zone& zone) {
    return Hash::combine(std::move(hash), zone.bounds_);
  }

 private:
  /// Of row less column. Number 0 stands for the constant 0, and each timer is one above its own.
  std::int64_t bound(int row, int column) const { return bounds_[row * size_ + column]; }
  std::int64_t& bound(int row, int column) { return bounds_[row * size_ + column]; }
  void shift(const Delay& delay, TimerSet markers);
  bool constrain(int left, int right, std::int64_t most);
  bool decide(int timer, bool fires, bool isJump);

  int size_ = 1;
  std::vector<std::int64_t> bounds_{0};
};

}  // namespace locklab
