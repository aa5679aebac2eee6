#pragma once

#include <functional>
#include <stop_token>

#include "base/files.hpp"
#include "base/time.hpp"

namespace locklab {

struct CheckProgress {
  std::size_t states = 0;  ///< Or schedules, in sampling.

  Instant elapsed{};
};

/// When a check gives up, and how it is watched.
struct CheckControl {
  std::chrono::seconds mostTime{300};
  std::size_t mostBytes = 2048 * mebibyte;
  std::stop_token stop;
  /// Called a few times a second, on the checking thread.
  std::function<void(const CheckProgress&)> onProgress;
};

/// Holds a check to its limits.
class Overseer {
 public:
  explicit Overseer(const CheckControl& control) : control_(&control) {}

  /// Throws LabError once the check must stop.
  void look(std::size_t states, std::size_t bytes);
  bool hasStopped() const { return stopped_; }
  Instant elapsed() const { return std::chrono::steady_clock::now() - started_; }

 private:
  const CheckControl* control_;
  std::chrono::steady_clock::time_point started_ = std::chrono::steady_clock::now();
  Instant reported_{};
  bool stopped_ = false;
};

}  // namespace locklab
