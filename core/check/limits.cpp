#include "check/limits.hpp"

#include <unistd.h>

#include <fstream>

#include "base/errors.hpp"

namespace locklab {

std::size_t residentBytes() {
  std::size_t pages = 0;
  std::size_t resident = 0;
  std::ifstream("/proc/self/statm") >> pages >> resident;
  return resident * sysconf(_SC_PAGESIZE);
}

void LimitGuard::look() {
  const Instant now = elapsed();
  if (now < nextLook_ && !stopped_) return;
  nextLook_ = now + Millis{2};
  if (control_->onProgress && now - reported_ > Millis{200}) {
    reported_ = now;
    control_->onProgress({states_, now});
  }
  stopped_ = true;
  if (control_->stop.stop_requested()) throw LabError(translated("it was cancelled"));
  if (now > control_->mostTime) {
    throw LabError(translated("it reached the time limit of {} s", control_->mostTime.count()));
  }
  if (residentBytes() + growthBytes_ > control_->bytesInUse + control_->mostBytes) {
    throw LabError(
        translated("it reached the memory limit of {} MiB", control_->mostBytes / mebibyte));
  }
  stopped_ = false;
}

}  // namespace locklab
