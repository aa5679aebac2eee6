#pragma once

#include <functional>
#include <stop_token>

#include "judge/run.hpp"
#include "live/fault_queue.hpp"
#include "redis/server.hpp"

namespace locklab {

struct LiveOptions {
  ServerProgram program;
  std::optional<Endpoint> redis;  ///< Someone's own server, in place of the lab's.
  std::uint64_t seed = 0;         ///< For random faults.
  /// Where a person may order faults while it runs.
  std::shared_ptr<FaultQueue> faultQueue;
  /// Is told of keys that are left on someone's own server, as the run's notes are.
  std::function<void(const std::string&)> onKeysLeft;
};

/// Gets the events in order, a batch at a time, on the thread that called streamLive.
using EventSink = std::function<void(std::vector<Event>)>;

/// Runs the workers on real threads. Throws InputError or LabError if it cannot start; a failure
/// after that, or a stop, is among the caveats.
Caveats streamLive(const Settings& settings, const LiveOptions& options, const EventSink& sink,
                   const std::stop_token& stop = {});

/// The same, gathered into a run.
Run runLive(const Settings& settings, const LiveOptions& options, const std::stop_token& stop = {});

}  // namespace locklab
