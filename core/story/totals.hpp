#pragma once

#include <span>

#include "judge/run.hpp"
#include "model/picture.hpp"

namespace locklab {

/// The totals that every run has, beside its workload's own measures.
std::vector<Measure> commonMeasures(const Totals& totals);

/// A heading and a cell for each run.
struct TotalsRow {
  std::string heading;
  Names cells;
  std::vector<bool> bad;
};

/// Of one run or more. Live runs get throughput and waits as well.
std::vector<TotalsRow> totalsTable(std::span<const Run> runs);

}  // namespace locklab
