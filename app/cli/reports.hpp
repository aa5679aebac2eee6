#pragma once

#include "check/matrix.hpp"
#include "formats/course.hpp"
#include "terminal.hpp"
#include "timeline/comparison.hpp"

// What the commands print for a person.
namespace locklab::cli {

void printCatalog(const Terminal& out, const std::vector<Chapter>& chapters);
/// `scenario` is null for a replay.
void printRun(const Terminal& out, const Run& run, const Scenario* scenario, bool everyStep);
void printComparison(const Terminal& out, const Comparison& comparison);
void printCounterexample(const Terminal& out, InvariantId id, const Run& run, bool isShortest);
/// It leaves out the counterexamples that are `printed` already.
void printCheck(const Terminal& out, const CheckResult& result, InvariantSet printed = {});
void printMatrix(const Terminal& out, const Settings& settings, std::span<const MatrixRow> rows);

}  // namespace locklab::cli
