#pragma once

#include "check/matrix.hpp"
#include "formats/course.hpp"
#include "story/comparison.hpp"
#include "terminal.hpp"

// What the commands print for a person.
namespace locklab::cli {

void printCatalog(const Terminal& out, const std::vector<Chapter>& chapters);
/// `scenario` is null for a replay.
void printRun(const Terminal& out, const Run& run, const Scenario* scenario, bool everyStep);
void printComparison(const Terminal& out, std::span<const Run> runs, const Alignment* alignment);
void printCheck(const Terminal& out, const CheckResult& result);
void printMatrix(const Terminal& out, const Settings& settings, std::span<const MatrixRow> rows);

}  // namespace locklab::cli
