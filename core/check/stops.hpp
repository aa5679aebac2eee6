#pragma once

#include <absl/container/node_hash_map.h>

#include <set>

#include "check/remembered_servers.hpp"
#include "check/worker_state.hpp"

namespace locklab {

/// Waits from now, after which a worker that observes time would act otherwise.
struct Stops {
  std::set<Millis> thresholds;  ///< The first millisecond of each new way to act.
  std::optional<Millis> tick;   ///< The first at which it would write another time.
};

/// Treats code that observes time as a black box with thresholds. It runs the worker alone at many
/// moments: in the far future, and around each time that appears in the keys and the commands.
/// Where it acts differently at two of them, it bisects.
class StopFinder {
 public:
  StopFinder(SearchLab& lab, const Settings& settings, Reductions reductions, WorkerGraph& graph,
             bool findsTicks)
      : lab_(&lab),
        settings_(&settings),
        reductions_(reductions),
        graph_(&graph),
        findsTicks_(findsTicks) {}

  /// Up to the next expiry of a key.
  const Stops& stopsOf(const World& world, const WorkerState& state, WorkerId seat);

 private:
  class Trial;

  Stops find(const World& world, const WorkerState& state, WorkerId seat);
  std::set<Millis> samplesFor(const World& world, const Trial& now) const;

  SearchLab* lab_;
  const Settings* settings_;
  Reductions reductions_;
  WorkerGraph* graph_;
  bool findsTicks_;
  absl::node_hash_map<std::string, Stops> known_;
};

}  // namespace locklab
