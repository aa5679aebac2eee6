// Preloaded into redis-server: answers gettimeofday from a page that the lab writes.

#include <sys/mman.h>

#include <cstdint>
#include <ctime>

#include "../redis/clock_page.hpp"

namespace {

// Spelled out here because <sys/time.h> declares the function differently in each libc.
struct TimeOfDay {
  std::time_t seconds;
  long microseconds;
};

const std::int64_t* page = nullptr;

}  // namespace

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
