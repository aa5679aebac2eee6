#include "support/lab_helpers.hpp"

#include <algorithm>
#include <thread>

#include "base/files.hpp"
#include "formats/lock_file.hpp"
#include "formats/scenario_file.hpp"

namespace locklab::test {

ServerProgram serverUnderTest() {
  const char* path = secure_getenv("LOCKLAB_TEST_REDIS_SERVER");
  return path != nullptr ? ServerProgram{path} : ServerProgram{};
}

Settings settingsFor(std::string_view lock, int workers) {
  return settingsFor(builtInLock(lock), workers);
}

Settings settingsFor(LockKindPtr lock, int workers) {
  Settings settings = defaultSettings();
  settings.lock = std::move(lock);
  settings.workers = workers;
  return settings;
}

Scenario scenarioFromText(std::string_view text) {
  return parseScenario(text, "test.toml");
}

LockKindPtr lockFromText(std::string_view text) {
  return parseLockFile(text, "mine.toml");
}

LockKindPtr exampleLock(std::string_view name) {
  return findLock(std::string(name) + ".toml", LOCKLAB_SOURCE_DIR "/examples");
}

Statuses counterStatuses(const std::array<Status, 5>& five) {
  Statuses statuses = allUnknown(defaultSettings());
  std::ranges::copy(five, statuses.begin());
  return statuses;
}

Reading counterOf(const Run& run) {
  return run.settings.workload->read(run.settings, run.scene.factCounts);
}

Names violatedNames(const Statuses& statuses) {
  return namesOf(violatedIn(statuses));
}

Names sentencesOf(const Run& run) {
  Names sentences;
  for (const Violation& violation : run.violations)
    sentences.push_back(explain(run.events, violation).sentence);
  return sentences;
}

std::int64_t countOf(const Run& run, EventKind kind) {
  return std::ranges::count(run.events, kind, &Event::kind);
}

std::string messageOf(const std::function<void()>& action) {
  try {
    action();
  } catch (const InputError& error) {
    return error.what();
  } catch (const LabError& error) {
    return error.what();
  }
  return {};
}

bool eventually(const std::function<bool()>& condition) {
  const auto deadline = std::chrono::steady_clock::now() + std::chrono::seconds(60);
  while (!condition()) {
    if (std::chrono::steady_clock::now() > deadline) return false;
    std::this_thread::sleep_for(Millis{1});
  }
  return true;
}

std::vector<ReferenceCell> referenceCells() {
  const std::string table = readFile(LOCKLAB_SOURCE_DIR "/tests/reference/verdicts.tsv", mebibyte);
  const auto lines = split(trimmed(table), '\n');
  const auto columns = split(lines.front(), '\t');
  std::vector<ReferenceCell> cells;
  for (const std::string_view line : std::span(lines).subspan(1)) {
    const auto fields = split(line, '\t');
    for (std::size_t column = 1; column < columns.size(); ++column) {
      ReferenceCell cell{std::string(fields[0]), std::string(columns[column]),
                         settingsFor(fields[0])};
      cell.budget = {cell.adversity == "stall" ? 1 : 0, cell.adversity == "crash" ? 1 : 0};
      if (cell.adversity == "careless") cell.settings.unlock = Unlock::always;
      if (cell.adversity == "slow") cell.settings.work = Millis{300};
      for (const std::string_view name : split(fields[column], ' ')) {
        if (name != "holds") cell.violated.emplace_back(name);
      }
      cells.push_back(std::move(cell));
    }
  }
  return cells;
}

std::string testName(std::string name) {
  std::ranges::replace(name, '-', '_');
  return name;
}

}  // namespace locklab::test
