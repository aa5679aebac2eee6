#pragma once

#include <deque>
#include <filesystem>

#include "base/time.hpp"

namespace locklab {

/// Remembers how long a server's append-only file was at each time, so that its end can be lost on
/// purpose. With `appendfsync everysec` a power cut does that, but never the same way twice.
class AofLog {
 public:
  static constexpr Millis mostLost{1000};

  void note(const std::filesystem::path& folder, Millis now) {
    const std::uintmax_t size = std::filesystem::file_size(fileIn(folder));
    if (sizes_.empty() || sizes_.back().second != size) sizes_.emplace_back(now, size);
    while (sizes_.size() > 1 && sizes_[1].first <= now - mostLost) sizes_.pop_front();
    lastNoted_ = now;
  }

  /// Cuts off what the stopped server wrote in its last second.
  void loseLastSecond(const std::filesystem::path& folder) {
    const bool anyOlder = sizes_.front().first <= lastNoted_ - mostLost;
    sizes_ = {{lastNoted_ - mostLost, anyOlder ? sizes_.front().second : 0}};
    std::filesystem::resize_file(fileIn(folder), sizes_.front().second);
  }

 private:
  static std::filesystem::path fileIn(const std::filesystem::path& folder) {
    return folder / "appendonlydir" / "appendonly.aof.1.incr.aof";
  }

  std::deque<std::pair<Millis, std::uintmax_t>> sizes_;
  Millis lastNoted_{};
};

}  // namespace locklab
