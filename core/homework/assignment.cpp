#include "homework/assignment.hpp"

#include <algorithm>

#include "base/embedded.hpp"
#include "base/language.hpp"
#include "formats/course.hpp"
#include "formats/file_kind.hpp"
#include "formats/phrases.hpp"
#include "formats/scenario_file.hpp"
#include "formats/scenario_parts.hpp"

namespace locklab {
namespace {

constexpr std::size_t mostChecks = 100;

/// A lock that does nothing, or lets nobody in, breaks few invariants. It fails one of these.
std::vector<AssignmentCheck> basicChecks(const Settings& settings) {
  Scenario calm{.settings = withoutFaults(settings), .budget = {.stalls = 0, .crashes = 0}};
  calm.settings.rounds = std::max(calm.settings.rounds, 2);
  Scenario inTurn = calm;
  for (const WorkerId worker : firstWorkers(settings.workers))
    inTurn.schedule.push_back(parseDirective(fmt::format("run {} to its end", nameOf(worker))));
  const auto judged = [&](std::initializer_list<InvariantId> ids) {
    InvariantSet set;
    for (const InvariantId id : ids) set.set(indexOf(id));
    return set & judgedIn(settings);
  };
  calm.settings.workers = std::max(calm.settings.workers, 2);
  return {{translated("It serves its workers"), inTurn, {}, true},
          {translated("It frees the lock"), calm,
           judged({InvariantId::noLeftoverLock, InvariantId::noStuckLock})},
          {translated("It keeps other workers out"), calm, judged({InvariantId::mutualExclusion})}};
}

Names withSettingKeys(Names keys) {
  std::ranges::copy(settingKeys(), std::back_inserter(keys));
  return keys;
}

AssignmentCheck readCheck(const TomlReader& file, const toml::table& table, const Scenario& usual) {
  file.allowOnly(table, withSettingKeys({"title", "holds", "serves", "schedule"}));
  AssignmentCheck check{.scenario = usual};
  readSettings(file, table, check.scenario);
  const Settings& settings = check.scenario.settings;
  file.at(table, [&] { requireLockIsTaken(*settings.workload); });
  check.scenario.schedule = readSchedule(file, table, settings.workers);
  if (const toml::node* holds = table.get("holds"))
    check.holds = readInvariants(file, *holds, "holds", settings);
  if (const toml::node* serves = table.get("serves")) check.serves = file.truth(*serves, "serves");
  if (check.holds.none() && !check.serves)
    file.refuse(table, translated("a check needs a list under holds, or serves = true"));
  if (!check.isOneRun() && table.contains("faults")) {
    file.refuse(table, translated("faults need a schedule or serves = true; a search chooses its "
                                  "own, within stalls, crashes and the other budgets"));
  }
  file.withText(table, "title", [&](const auto& text) { check.title = prose(text); });
  if (check.title.empty())
    check.title =
        check.holds.any() ? listed(namesOf(check.holds)) : translated("It serves its workers");
  return check;
}

std::string readStart(const TomlReader& file, const std::filesystem::path& folder) {
  const LockKindPtr start = readLock(file, "start", folder);
  if (!start) {
    throw FileError(file.fileName(), 1,
                    translated("an assignment needs a lock to start from, as start or start-text"));
  }
  const std::optional<std::string> text = lockFileOf(*start);
  if (!text)
    file.refuse(file.root().at("start"), translated("a lock file cannot express {}", start->name));
  return *text;
}

Assignment ofChallenge(Scenario level) {
  if (!level.challenge)
    throw InputError(translated("{} is a lesson, not an assignment or a challenge", level.name));
  Assignment assignment{level.name, level.title.empty() ? level.name : level.title,
                        level.challenge->goal};
  assignment.challenge = std::move(level);
  return assignment;
}

Assignment builtInAssignment(const std::string& name) {
  Assignment assignment = parseAssignment(
      findEmbedded("assets/assignments/" + name + ".toml").value_or(""), name + ".toml");
  assignment.title = translation(assignment.title);
  assignment.goal = translation(assignment.goal);
  for (AssignmentCheck& check : assignment.checks) check.title = translation(check.title);
  return assignment;
}

}  // namespace

Assignment parseAssignment(std::string_view text, const std::filesystem::path& path) {
  const TomlReader file(text, path.string());
  const toml::table& root = file.root();
  file.allowOnly(
      root, withSettingKeys({"version", "title", "goal", "start", "start-text", "keep", "check"}));
  Assignment assignment{.name = printable(path.stem().string())};
  file.withText(root, "title", [&](const auto& line) { assignment.title = prose(line); });
  file.withText(root, "goal", [&](const auto& line) { assignment.goal = prose(line); });
  if (assignment.title.empty()) assignment.title = assignment.name;
  if (assignment.goal.empty())
    throw FileError(path.string(), 1, translated("an assignment needs a goal"));
  assignment.start = readStart(file, path.parent_path());
  file.withText(root, "keep", [&](const auto& name) {
    assignment.kept = static_cast<LockPart>(choose("part", name, {"acquire", "release"}));
  });
  Scenario usual{.settings = defaultSettings()};
  readSettings(file, root, usual);
  file.at(root, [&] { requireLockIsTaken(*usual.settings.workload); });
  assignment.checks = basicChecks(usual.settings);
  if (const toml::node* checks = root.get("check")) {
    if (file.list(*checks, "check").size() > mostChecks)
      file.refuse(*checks, translated("an assignment may have at most {} checks", mostChecks));
    for (const toml::node& check : file.list(*checks, "check"))
      assignment.checks.push_back(readCheck(file, file.table(check, "check"), usual));
  }
  return assignment;
}

Names assignmentNames() {
  const TomlReader file(findEmbedded("assets/assignments.toml").value_or(""), "assignments.toml");
  Names names;
  for (const toml::node& name : file.list(file.root().at("assignments"), "assignments"))
    names.push_back(file.text(name, "assignments"));
  return names;
}

Assignment findAssignment(std::string_view nameOrPath) {
  if (isPath(nameOrPath)) {
    const std::string path(nameOrPath);
    const std::string text = readFile(path, mostTomlBytes);
    const FileKind kind = kindOfFile(text, path);
    if (kind == FileKind::assignment) return parseAssignment(text, path);
    if (kind == FileKind::scenario) return ofChallenge(parseScenario(text, path));
    throw InputError(translated("{} is not an assignment or a challenge", path));
  }
  Names names = assignmentNames();
  const std::size_t locksToMend = names.size();
  for (const Chapter& chapter : course()) {
    for (const Scenario& lesson : chapter.lessons) {
      if (lesson.challenge) names.push_back(lesson.name);
    }
  }
  const std::size_t chosen = choose("assignment", nameOrPath, names);
  return chosen < locksToMend ? builtInAssignment(names[chosen])
                              : ofChallenge(findScenario(names[chosen]));
}

}  // namespace locklab
