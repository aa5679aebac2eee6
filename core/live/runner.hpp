#pragma once

#include "catalog/catalog.hpp"
#include "lab/lab.hpp"
#include "live/live_run.hpp"
#include "step/scenario.hpp"

namespace locklab {

/// What differs between the runs of a comparison.
struct Variant {
  LockKindPtr lock;
  const Workload* workload = nullptr;

  Settings appliedTo(Settings settings) const {
    settings.lock = lock;
    settings.workload = workload;
    return settings;
  }
};

/// Runs a scenario to its end in the mode that it asks for. Throws InputError or LabError.
class Runner {
 public:
  Runner(const ServerProgram& program, std::optional<Endpoint> redis)
      : live_{program, std::move(redis)}, lab_(program) {}

  Run run(const Scenario& scenario, const std::stop_token& stop = {});
  /// The same scenario and faults with each of them.
  std::vector<Run> runEach(const Scenario& scenario, std::span<const Variant> variants,
                           const std::stop_token& stop = {});

 private:
  LiveOptions live_;
  LabOnDemand lab_;
};

}  // namespace locklab
