#pragma once

#include "check/limits.hpp"
#include "check/reductions.hpp"
#include "lab/lab.hpp"
#include "step/scenario.hpp"

namespace locklab {

struct CheckResult {
  Settings settings;
  FaultBudget budget;
  Statuses statuses = allUnknown(settings);
  /// For each violated invariant, as a second pair of servers played it.
  std::array<std::shared_ptr<const Run>, mostInvariants> counterexamples;
  std::size_t states = 0;
  std::size_t questions = 0;
  std::size_t samples = 0;   ///< Random schedules that were played.
  InvariantSet unconfirmed;  ///< A schedule broke these, but not when it was played again.
  bool anyoneServed = false;
  /// Which moments the search covered.
  enum class Moments : std::uint8_t { none, all, thresholds, timers } moments = Moments::none;
  bool coversAnyRetry = false;
  Instant elapsed{};
  Names notes = remarksOn(settings);
  bool serverFailed = false;  ///< As opposed to a limit being reached.

  Verdict verdict() const { return verdictOf(statuses); }
  /// What a "holds" is limited to.
  std::string bounds() const;
  /// "8,184 states and 312 questions to Redis, in 0.05 s."
  std::string effort() const;
  /// "two inside", "lost update" and so on; "maybe more" if the search did not finish.
  Names failures() const;
  /// The counterexample that breaks the most invariants on its way; null if there is none.
  std::shared_ptr<const Run> fullestCounterexample() const;
};

/// The servers that answer the search's questions, and others that confirm what it finds.
struct CheckLabs {
  explicit CheckLabs(const ServerProgram& program) : asked(program), confirming(program) {}

  LabOnDemand asked;
  LabOnDemand confirming;
};

/// What a check starts from: a failover brings a replica with it. Throws InputError.
CheckResult unchecked(Settings settings, FaultBudget budget);

/// Plays a way to break an invariant on the confirming servers, and enters what came of it.
void confirm(CheckLabs& labs, InvariantId id, const std::vector<Move>& way, CheckResult& result);

/// Explores every schedule within the bounds. It chooses its own faults, so those of the settings
/// are left out. Throws InputError, or LabError if no server starts.
CheckResult check(CheckLabs& labs, const Settings& settings, FaultBudget budget,
                  const CheckControl& control = {}, Reductions reductions = {});

}  // namespace locklab
