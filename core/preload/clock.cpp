// Preloaded into redis-server: answers gettimeofday from a page that the lab writes.

#include <dlfcn.h>
#include <sys/mman.h>

#include <cerrno>
#include <cstdint>
#include <cstring>
#include <ctime>

#include "../redis/clock_page.hpp"

namespace {

// Spelled out here because <sys/time.h> declares the function differently in each libc.
struct TimeOfDay {
  std::time_t seconds;
  long microseconds;
};

const std::int64_t* page = nullptr;

/// Valkey 9.1 fills in the time of day from the processor's counter, unless it cannot learn that
/// counter's speed from this file.
void* openUnlessCpuInfo(const char* function, const char* path, const char* mode) {
  if (std::strcmp(path, "/proc/cpuinfo") == 0) {
    errno = ENOENT;
    return nullptr;
  }
  return reinterpret_cast<void* (*)(const char*, const char*)>(dlsym(RTLD_NEXT, function))(path,
                                                                                           mode);
}

}  // namespace

extern "C" void* fopen(const char* path, const char* mode) {
  return openUnlessCpuInfo("fopen", path, mode);
}

extern "C" void* fopen64(const char* path, const char* mode) {
  return openUnlessCpuInfo("fopen64", path, mode);
}

extern "C" int gettimeofday(TimeOfDay* time, void* /*zone*/) {
  // Redis first asks long before it starts a thread, so this needs no lock.
  if (page == nullptr) {
    void* mapped = mmap(nullptr, sizeof *page, PROT_READ, MAP_SHARED, locklab::clockPageFd, 0);
    if (mapped == MAP_FAILED) return -1;
    page = static_cast<const std::int64_t*>(mapped);
  }
  const std::int64_t ms = __atomic_load_n(page, __ATOMIC_ACQUIRE);
  if (time != nullptr) *time = {ms / 1000, ms % 1000 * 1000};
  return 0;
}
