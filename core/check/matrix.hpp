#pragma once

#include "catalog/catalog.hpp"
#include "check/check.hpp"

namespace locklab {

/// A column of the matrix: one thing that can go wrong, and nothing else.
struct Adversity {
  std::string_view name;
  FaultBudget budget;
  void (*impose)(Settings&);
};
std::span<const Adversity> adversities();

struct MatrixRow {
  LockKindPtr lock;
  std::vector<CheckResult> cells;  ///< One for each adversity.
  /// How many workers win the lock when all arrive together; none if that run failed.
  std::optional<int> served;
};

/// The limits apply to each cell.
MatrixRow matrixRow(CheckLabs& labs, Settings settings, const LockKindPtr& lock,
                    const CheckControl& control = {});

}  // namespace locklab
