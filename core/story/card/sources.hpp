#pragma once

#include "story/listing.hpp"

namespace locklab::card {

using Lines = std::vector<Listing::Line>;

/// The functions that a worker runs, each as its lines stand in the compiled files.
struct Sources {
  /// Without the work, it is the lock alone.
  Sources(const Settings& settings, WorkerId worker, bool withWork);

  std::vector<Lines> outer;  ///< The workload's, outside the lock.
  Lines caller;
  Lines nestedCaller;
  std::vector<Lines>
      inner;  ///< The workload's, under the lock: first the one that the caller calls.
  std::vector<Lines> lock;
  Lines lockFile;
};

bool sameFile(Site left, Site right);
/// Empty if the programs do not carry that file.
std::string_view embeddedSource(Site site);

}  // namespace locklab::card
