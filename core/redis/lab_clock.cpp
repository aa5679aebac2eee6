#include "redis/lab_clock.hpp"

#include <sys/mman.h>

#include <atomic>

#include "base/language.hpp"

namespace locklab {

LabClock::LabClock()
    : file_(memfd_create("locklab-clock", MFD_CLOEXEC), translatable("make the lab clock")) {
  void* mapped = MAP_FAILED;
  if (ftruncate(file_.get(), sizeof *page_) == 0) {
    mapped = mmap(nullptr, sizeof *page_, PROT_READ | PROT_WRITE, MAP_SHARED, file_.get(), 0);
  }
  if (mapped == MAP_FAILED)
    throw LabError(translated("cannot make the lab clock: {}", systemError()));
  page_ = static_cast<std::int64_t*>(mapped);
  set(Millis{0});
}

LabClock::~LabClock() {
  munmap(page_, sizeof *page_);
}

void LabClock::set(Millis sinceEpoch) {
  std::atomic_ref(*page_).store((epoch + sinceEpoch).count(), std::memory_order_release);
}

}  // namespace locklab
