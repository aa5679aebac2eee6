#pragma once

#include <sched.h>

#include "program/tracer.hpp"

namespace locklab {

/// The lab, the tracer and the program only ever take turns, and a turn that wakes another core
/// costs several times as much. So while this lives they all keep to the caller's core.
class SameCore {
 public:
  explicit SameCore(Tracer& tracer) {
    sched_getaffinity(0, sizeof before_, &before_);
    const int core = sched_getcpu();
    tracer.keepTo(core);
    Tracer::keepThreadTo(0, core);
  }
  SameCore(const SameCore&) = delete;
  SameCore& operator=(const SameCore&) = delete;
  ~SameCore() { sched_setaffinity(0, sizeof before_, &before_); }

 private:
  cpu_set_t before_{};
};

}  // namespace locklab
