#include "formats/scenario_file.hpp"

#include <fmt/format.h>

#include <nlohmann/json.hpp>
#include <sstream>

#include "formats/lock_file.hpp"
#include "formats/phrases.hpp"
#include "formats/setting_table.hpp"
#include "formats/toml_reader.hpp"
#include "formats/version.hpp"
#include "story/totals.hpp"

namespace locklab {
namespace {

/// Wrapped lines become one paragraph.
std::string prose(std::string_view text) {
  Names lines;
  for (const std::string_view line : split(text, '\n')) {
    if (!trimmed(line).empty()) lines.push_back(printable(trimmed(line)));
  }
  return joined(lines, " ");
}

void readSettings(const TomlReader& file, const std::filesystem::path& folder, Scenario& scenario) {
  const toml::table& root = file.root();
  Settings& settings = scenario.settings;
  if (root.contains("lock-text")) {
    const std::string name = root["lock"].value_or("lock-text");
    file.withText(root, "lock-text",
                  [&](const auto& text) { settings.lock = parseLockFile(text, name + ".toml"); });
  } else {
    file.withText(root, "lock", [&](const auto& name) { settings.lock = findLock(name, folder); });
  }
  file.withText(root, "workload",
                [&](const auto& name) { settings.workload = workloadNamed(name); });
  for (const ChoiceSetting& setting : choiceSettings()) {
    file.withText(root, setting.name, [&](const auto& word) {
      setting.set(settings, word);
      checkLayout(settings);
    });
  }
  file.withText(root, "mode", [&](const auto& name) { scenario.mode = modeNamed(name); });
  for (const NumberSetting& setting : numberSettings()) {
    const toml::node* node = root.get(setting.name);
    if (node == nullptr) continue;
    file.at(*node, [&] {
      setting.set(scenario, setting.whole ? static_cast<double>(file.integer(*node, setting.name))
                                          : file.number(*node, setting.name));
      checkTogether(settings);
    });
  }
  if (const toml::node* seed = root.get("seed")) {
    if (file.integer(*seed, "seed") < 0) file.refuse(*seed, "seed must not be negative");
    scenario.seed = file.integer(*seed, "seed");
  }
  if (const toml::node* faults = root.get("faults")) {
    for (const toml::node& fault : file.list(*faults, "faults")) {
      file.at(fault, [&] {
        settings.faults.push_back(parseFault(file.text(fault, "a fault")));
        checkTogether(settings);
      });
    }
  }
}

/// A line is a string, or a table with `do` and `say`.
Directive readDirective(const TomlReader& file, const toml::node& line, int workers) {
  const toml::node* phrase = &line;
  std::string say;
  if (const toml::table* table = line.as_table()) {
    file.allowOnly(*table, {"do", "say"});
    phrase = table->get("do");
    if (phrase == nullptr) file.refuse(line, "a line of the schedule needs a do");
    file.withText(*table, "say", [&](const auto& text) { say = prose(text); });
  }
  Directive directive =
      file.at(*phrase, [&] { return parseDirective(file.text(*phrase, "a move")); });
  if (indexOf(directive.move.worker) >= workers) {
    file.refuse(*phrase, fmt::format("\"{}\" names {}, but the scenario has {}", directive.text,
                                     nameOf(directive.move.worker), counted(workers, "worker")));
  }
  directive.say = say;
  directive.place = fmt::format("{}:{}", file.fileName(), TomlReader::lineOf(*phrase));
  return directive;
}

InvariantId judgedInvariant(std::string_view name, const Settings& settings) {
  return invariantsOf(settings).at(choose("invariant", name, namesOf(judgedIn(settings)))).id;
}

Expectation readExpectation(const TomlReader& file, const toml::table& table,
                            const Settings& settings) {
  Expectation expectation;
  Names keys{"violated", "unsettled", "breakable"};
  for (const auto& [name, zero] : namedTotals(Run(settings, Mode::step))) {
    keys.push_back(name);
    if (const toml::node* total = table.get(name))
      expectation.totals[name] = file.integer(*total, name);
  }
  file.allowOnly(table, keys);
  const auto listed = [&](const char* key) -> std::optional<InvariantSet> {
    if (!table.contains(key)) return std::nullopt;
    InvariantSet set;
    for (const toml::node& name : file.list(table.at(key), key)) {
      set.set(indexOf(file.at(
          name, [&] { return judgedInvariant(file.text(name, "an invariant"), settings); })));
    }
    return set;
  };
  expectation.violated = listed("violated").value_or(InvariantSet());
  expectation.unsettled = listed("unsettled").value_or(InvariantSet());
  expectation.breakable = listed("breakable");
  return expectation;
}

Challenge readChallenge(const TomlReader& file, const toml::table& table,
                        const Settings& settings) {
  file.allowOnly(table, {"goal", "break"});
  if (!table.contains("goal") || !table.contains("break")) {
    file.refuse(table, "a challenge needs a goal and the invariant to break");
  }
  Challenge challenge;
  file.withText(table, "goal", [&](const auto& goal) { challenge.goal = prose(goal); });
  file.withText(table, "break",
                [&](const auto& name) { challenge.target = judgedInvariant(name, settings); });
  return challenge;
}

std::string tomlString(const std::string& text) {
  std::ostringstream out;
  out << toml::value(text);
  return out.str();
}

}  // namespace

Scenario parseScenario(std::string_view text, const std::filesystem::path& path) {
  const TomlReader file(text, path.string());
  const toml::table& root = file.root();
  if (const toml::node* acquire = root.get("acquire")) {
    file.refuse(*acquire, "this is a lock file, not a scenario: give it with --lock");
  }
  if (root.empty()) throw FileError(path.string(), 1, "the file has nothing in it");
  Names keys{"version",   "title", "question", "conclusion", "cure",   "mode",      "lock",
             "lock-text", "seed",  "faults",   "schedule",   "expect", "challenge", "workload"};
  for (const NumberSetting& setting : numberSettings()) keys.emplace_back(setting.name);
  for (const ChoiceSetting& setting : choiceSettings()) keys.emplace_back(setting.name);
  file.allowOnly(root, keys);

  Scenario scenario{.name = printable(path.stem().string()), .settings = defaultSettings()};
  file.withText(root, "title", [&](const auto& line) { scenario.title = prose(line); });
  file.withText(root, "question", [&](const auto& line) { scenario.question = prose(line); });
  file.withText(root, "conclusion", [&](const auto& line) { scenario.conclusion = prose(line); });
  file.withText(root, "cure", [&](const auto& line) { scenario.cure = prose(line); });
  scenario.folder = path.parent_path();
  readSettings(file, scenario.folder, scenario);
  if (const toml::node* schedule = root.get("schedule")) {
    for (const toml::node& line : file.list(*schedule, "schedule")) {
      scenario.schedule.push_back(readDirective(file, line, scenario.settings.workers));
    }
  }
  if (const toml::node* expect = root.get("expect")) {
    scenario.expectation = readExpectation(file, file.table(*expect, "expect"), scenario.settings);
  }
  if (const toml::node* challenge = root.get("challenge")) {
    scenario.challenge =
        readChallenge(file, file.table(*challenge, "challenge"), scenario.settings);
  }
  return scenario;
}

std::string scenarioText(const Scenario& scenario) {
  std::string text = fmt::format("version = {}\n", formatVersion);
  const auto addText = [&](std::string_view key, const std::string& value) {
    if (!value.empty()) text += fmt::format("{} = {}\n", key, tomlString(value));
  };
  addText("title", scenario.title);
  addText("question", scenario.question);
  addText("conclusion", scenario.conclusion);
  addText("cure", scenario.cure);
  addText("mode", nameOf(scenario.mode));
  if (scenario.seed) text += fmt::format("seed = {}\n", *scenario.seed);
  const auto settings = settingsJson(scenario.settings);
  for (const auto& [key, value] : settings.items()) {
    text += fmt::format("{} = {}\n", key, value.is_string() ? tomlString(value) : value.dump());
  }
  for (const NumberSetting& setting : numberSettings()) {
    if (setting.use == NumberSetting::Use::faultBudget &&
        setting.get(scenario) != setting.get({})) {
      text += fmt::format("{} = {}\n", setting.name, setting.get(scenario));
    }
  }
  for (const Directive& directive : scenario.schedule) {
    text += "\n[[schedule]]\n";
    addText("do", directive.text);
    addText("say", directive.say);
  }
  if (const auto& challenge = scenario.challenge) {
    text += fmt::format("\n[challenge]\ngoal = {}\nbreak = \"{}\"\n", tomlString(challenge->goal),
                        invariant(challenge->target).name);
  }
  if (const auto& expectation = scenario.expectation) {
    text += fmt::format("\n[expect]\nviolated = {}\n",
                        nlohmann::json(namesOf(expectation->violated)).dump());
    if (expectation->unsettled.any())
      text +=
          fmt::format("unsettled = {}\n", nlohmann::json(namesOf(expectation->unsettled)).dump());
    if (const auto& breakable = expectation->breakable)
      text += fmt::format("breakable = {}\n", nlohmann::json(namesOf(*breakable)).dump());
    for (const auto& [name, total] : expectation->totals)
      text += fmt::format("{} = {}\n", name, total);
  }
  return text;
}

Scenario scenarioOf(const Run& run, const Scenario& source) {
  Scenario scenario{.name = source.name,
                    .title = source.title,
                    .mode = run.mode,
                    .settings = run.settings,
                    .budget = source.budget};
  if (run.mode == Mode::live) {
    scenario.seed = source.seed;
    return scenario;
  }
  // The faults that struck are among the moves, and must not strike a second time.
  scenario.settings = withoutFaults(run.settings);
  for (std::size_t index = 0; index < run.moves.size(); ++index) {
    scenario.schedule.push_back(Directive::of(run.moves[index].move));
    scenario.schedule.back().say = source.sayAt(run, index);
  }
  return scenario;
}

std::map<std::string, std::int64_t> namedTotals(const Run& run) {
  std::map<std::string, std::int64_t> totals;
  for (const auto& measures :
       {commonMeasures(run.scene.totals),
        run.settings.workload->measure(run.settings, run.scene.factCounts)}) {
    for (const Measure& measure : measures) totals[measure.name] = std::llround(measure.value);
  }
  return totals;
}

}  // namespace locklab
