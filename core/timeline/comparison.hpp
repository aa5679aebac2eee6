#pragma once

#include "story/alignment.hpp"
#include "story/totals.hpp"
#include "timeline/timeline_data.hpp"

namespace locklab {

/// Runs of one scenario, with all that it takes to show them side by side.
struct Comparison {
  /// Without `labels`, each run goes by the name of its code.
  explicit Comparison(std::vector<Run> all, Names labels = {});

  std::optional<Alignment::Parting> parting() const {
    return alignment ? alignment->parting() : std::nullopt;
  }
  std::optional<int> partingPosition() const {
    const auto found = parting();
    return found ? std::optional(static_cast<int>(found->position)) : std::nullopt;
  }

  std::vector<Run> runs;
  Names names;
  std::unique_ptr<Alignment> alignment;  ///< None for Live runs.
  std::vector<TotalsRow> totals;
};

/// One for each run, all on one scale.
std::vector<std::shared_ptr<TimelineData>> timelinesOf(
    const std::shared_ptr<const Comparison>& comparison);

}  // namespace locklab
