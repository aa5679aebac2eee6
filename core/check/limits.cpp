#include "check/limits.hpp"

#include <fmt/format.h>

#include "base/errors.hpp"

namespace locklab {

void Overseer::look(std::size_t states, std::size_t bytes) {
  const Instant now = elapsed();
  if (control_->onProgress && now - reported_ > Millis{200}) {
    reported_ = now;
    control_->onProgress({states, now});
  }
  stopped_ = true;
  if (control_->stop.stop_requested()) throw LabError("it was cancelled");
  if (now > control_->mostTime) {
    throw LabError(fmt::format("it reached the time limit of {} s", control_->mostTime.count()));
  }
  if (bytes > control_->mostBytes) {
    throw LabError(
        fmt::format("it reached the memory limit of {} MiB", control_->mostBytes / mebibyte));
  }
  stopped_ = false;
}

}  // namespace locklab
