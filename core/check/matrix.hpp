#pragma once

#include "base/language.hpp"
#include "catalog/catalog.hpp"
#include "check/check.hpp"

namespace locklab {

/// A column of the matrix: one thing that can go wrong, and nothing else.
struct MatrixColumn {
  std::string_view name;
  std::string_view title;
  std::string_view meaning;
  FaultBudget budget;
  void (*impose)(Settings&);
};
/// The matrix has two halves.
enum class Failing : std::uint8_t { workers, servers };
std::span<const MatrixColumn> matrixColumns(Failing failing);

struct MatrixRow {
  LockKindPtr lock;
  Failing failing = Failing::workers;
  int workers = 0;  ///< Fewer than were asked for, where the lock has several servers.
  std::vector<CheckResult> cells;  ///< One for each adversity.
  /// How many workers win the lock when all arrive together; none if that run failed.
  std::optional<int> served;

  /// Its lock's name, with its workers if they are fewer than `asked`.
  std::string heading(int asked) const {
    return workers < asked
               ? translatedPlural("{1} ({0} worker)", "{1} ({0} workers)", workers, lock->name)
               : lock->name;
  }
  std::string servedText() const {
    return served ? translatedIn("workers that get the lock", "{} of {}", *served, workers) : "?";
  }
};

/// The limits apply to each cell.
MatrixRow matrixRow(CheckLabs& labs, Settings settings, const LockKindPtr& lock,
                    Failing failing = Failing::workers, const CheckControl& control = {});

/// Gives `take` the row of each lock in each half, in that order, while the next are computed.
void computeMatrix(const ServerProgram& program, const Settings& settings,
                   std::span<const LockKindPtr> locks, std::span<const Failing> halves,
                   const CheckControl& control, const std::function<void(MatrixRow)>& take);

}  // namespace locklab
