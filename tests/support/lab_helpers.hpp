#pragma once

#include <gmock/gmock.h>

#include <functional>

#include "catalog/catalog.hpp"
#include "step/player.hpp"

namespace locklab::test {

using testing::HasSubstr;
using testing::Not;

/// The system's redis-server, or the one that LOCKLAB_TEST_REDIS_SERVER names.
ServerProgram serverUnderTest();

Settings settingsFor(std::string_view lock, int workers = 3);
Settings settingsFor(LockKindPtr lock, int workers = 3);
/// TOML, as if from a file called test.toml.
Scenario scenarioFromText(std::string_view text);
LockKindPtr lockFromText(std::string_view text);
LockKindPtr exampleLock(std::string_view name);

/// Those of the counter's five invariants, in their order.
Statuses counterStatuses(const std::array<Status, 5>& five);
/// The counter, and the writes that were acknowledged.
Reading counterOf(const Run& run);
Names violatedNames(const Statuses& statuses);
Names sentencesOf(const Run& run);
std::int64_t countOf(const Run& run, EventKind kind);

/// The message of the InputError or LabError that `action` throws; empty if it throws none.
std::string messageOf(const std::function<void()>& action);

/// Polls until the condition holds; false if it has not within a generous time.
bool eventually(const std::function<bool()>& condition);

/// A cell of verdicts.tsv.
struct ReferenceCell {
  std::string lock;
  std::string adversity;
  Settings settings;
  FaultBudget budget;
  Names violated;
};
std::vector<ReferenceCell> referenceCells();

/// A name that GoogleTest accepts.
std::string testName(std::string name);

}  // namespace locklab::test
