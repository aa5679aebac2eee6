#pragma once

#include <functional>
#include <stop_token>

#include "base/files.hpp"
#include "base/time.hpp"
#include "judge/run.hpp"

namespace locklab {

struct CheckProgress {
  std::size_t states = 0;  ///< Or schedules, in sampling.

  Instant elapsed{};
};

/// When a check gives up, and how it is watched.
struct CheckControl {
  std::chrono::seconds mostTime{300};
  /// Of the whole process, as the system counts it, beyond `bytesInUse`.
  std::size_t mostBytes = 2048 * mebibyte;
  /// What a program that does other things too held before the check.
  std::size_t bytesInUse = 0;
  std::stop_token stop;
  /// Called a few times a second, on the checking thread.
  std::function<void(const CheckProgress&)> onProgress;
  /// Called with each counterexample once it is confirmed, on the checking thread.
  std::function<void(InvariantId, const Run&)> onCounterexample;
};

std::size_t residentBytes();

/// Holds a check to its limits.
class LimitGuard {
 public:
  explicit LimitGuard(const CheckControl& control) : control_(&control) {}

  /// `growthBytes` is what its tables would take if they had to grow now.
  void report(std::size_t states, std::size_t growthBytes) {
    states_ = states;
    growthBytes_ = growthBytes;
    look();
  }
  /// Throws LabError once the check must stop.
  void look();
  bool hasStopped() const { return stopped_; }
  Instant elapsed() const { return std::chrono::steady_clock::now() - started_; }

 private:
  const CheckControl* control_;
  std::chrono::steady_clock::time_point started_ = std::chrono::steady_clock::now();
  Instant nextLook_{};
  Instant reported_{};
  std::size_t states_ = 0;
  std::size_t growthBytes_ = 0;
  bool stopped_ = false;
};

}  // namespace locklab
