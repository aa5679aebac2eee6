#pragma once

#include <cstdint>

#include "base/descriptor.hpp"
#include "base/time.hpp"

namespace locklab {

/// The time as the servers of Step and Check see it. It moves only when it is set.
class LabClock {
 public:
  /// The Unix time at which every run starts; round, so that a timestamp is easy to read.
  static constexpr Millis epoch{1'000'000'000'000};

  LabClock();
  LabClock(const LabClock&) = delete;
  LabClock& operator=(const LabClock&) = delete;
  ~LabClock();

  void set(Millis sinceEpoch);
  int pageFd() const { return file_.get(); }

 private:
  Descriptor file_;
  std::int64_t* page_ = nullptr;
};

}  // namespace locklab
