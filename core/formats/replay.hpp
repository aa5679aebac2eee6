#pragma once

#include "formats/trace_file.hpp"
#include "lab/lab.hpp"

namespace locklab {

struct Replay {
  Run run;              ///< Up to where it first differs from the trace.
  std::string parting;  ///< Where and how; empty if every reply was the same.

  Verdict verdict() const { return parting.empty() ? run.verdict() : Verdict::inconclusive; }
};

/// Why a replay of the run's trace would not give the same replies; empty if it would.
std::string whyNotReplayable(const Run& run);

/// A Step trace is played again move by move. A Live one has its commands sent again in their
/// recorded order, and each key is removed where it had expired. Throws LabError.
Replay replay(Lab& lab, const Trace& trace);

}  // namespace locklab
