#pragma once

#include "catalog/catalog.hpp"
#include "lab/lab.hpp"
#include "live/live_run.hpp"
#include "live/variants.hpp"
#include "step/scenario.hpp"

namespace locklab {

/// Runs a scenario to its end in the mode that it asks for. Throws InputError or LabError.
class Runner {
 public:
  Runner(const ServerProgram& program, std::optional<Endpoint> redis)
      : live_{program, std::move(redis)}, lab_(program) {}

  Run run(const Scenario& scenario, const std::stop_token& stop = {});
  /// The same scenario and faults with each of them. A run that never met the danger proves
  /// nothing against it, so what it did not break is unknown.
  std::vector<Run> runEach(const Scenario& scenario, std::span<const Variant> variants,
                           const std::stop_token& stop = {});

 private:
  LiveOptions live_;
  LabOnDemand lab_;
};

}  // namespace locklab
