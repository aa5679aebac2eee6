#include "formats/scenario_file.hpp"

#include <fmt/format.h>

#include <nlohmann/json.hpp>

#include "base/language.hpp"
#include "formats/lock_file.hpp"
#include "formats/phrases.hpp"
#include "formats/scenario_parts.hpp"
#include "formats/setting_table.hpp"
#include "formats/toml_reader.hpp"
#include "formats/version.hpp"
#include "story/totals.hpp"

namespace locklab {
namespace {

/// A line is a string, or a table with `do` and `say`.
Directive readDirective(const TomlReader& file, const toml::node& line, int workers) {
  const toml::node* phrase = &line;
  std::string say;
  if (const toml::table* table = line.as_table()) {
    file.allowOnly(*table, {"do", "say"});
    phrase = table->get("do");
    if (phrase == nullptr) file.refuse(line, translated("a line of the schedule needs a do"));
    file.withText(*table, "say", [&](const auto& text) { say = prose(text); });
  }
  Directive directive = file.at(*phrase, [&] { return parseDirective(file.text(*phrase, "do")); });
  if (indexOf(directive.move.worker) >= workers) {
    file.refuse(*phrase, translatedPlural("\"{1}\" names {2}, but the scenario has {0} worker",
                                          "\"{1}\" names {2}, but the scenario has {0} workers",
                                          workers, directive.text, nameOf(directive.move.worker)));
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
    return readInvariants(file, table.at(key), key, settings);
  };
  expectation.violated = listed("violated").value_or(InvariantSet());
  expectation.unsettled = listed("unsettled").value_or(InvariantSet());
  expectation.breakable = listed("breakable");
  return expectation;
}

Challenge readChallenge(const TomlReader& file, const toml::table& table,
                        const Settings& settings) {
  file.allowOnly(table, {"goal", "break", "impossible"});
  if (!table.contains("goal") || !table.contains("break")) {
    file.refuse(table, translated("a challenge needs a goal and the invariant to break"));
  }
  Challenge challenge;
  file.withText(table, "goal", [&](const auto& goal) { challenge.goal = prose(goal); });
  file.withText(table, "break",
                [&](const auto& name) { challenge.target = judgedInvariant(name, settings); });
  return challenge;
}

/// In the order of Unreviewed::Part.
Names reviewPartNames() {
  return {"title", "question", "conclusion", "cure", "goal", "say"};
}

Unreviewed readUnreviewed(const TomlReader& file, const toml::table& table, std::int64_t lines) {
  file.allowOnly(table, {"part", "text", "about", "line"});
  if (!table.contains("part") || !table.contains("text"))
    file.refuse(table, translated("a review needs a part and a text"));
  Unreviewed words;
  file.withText(table, "part", [&](const auto& name) {
    words.part = static_cast<Unreviewed::Part>(choose("part", name, reviewPartNames()));
  });
  file.withText(table, "text", [&](const auto& text) { words.text = prose(text); });
  file.withText(table, "about", [&](const auto& text) { words.about = prose(text); });
  if (words.part == Unreviewed::Part::goal)
    file.at(table, [&] { return invariantNamed(words.about); });
  if (const toml::node* node = table.get("line")) {
    // The schedule may have been shortened by hand since.
    const std::int64_t line = file.integer(*node, "line");
    words.beat = line >= 1 && line <= lines ? static_cast<int>(line) - 1 : -1;
  }
  return words;
}

std::string reviewText(std::span<const Unreviewed> review) {
  if (review.empty()) return {};
  std::string text;
  constexpr std::size_t commentWidth = 88;
  for (const std::string& line :
       wrapped(translated(
                   "These words were written for another run, and are not shown. Move those that "
                   "are still true back to their place, or tick them when you save in the window."),
               commentWidth))
    text += "\n# " + line;
  for (const Unreviewed& words : review) {
    text += fmt::format("\n[[review]]\npart = \"{}\"\ntext = {}\n",
                        reviewPartNames().at(static_cast<std::size_t>(words.part)),
                        tomlString(words.text));
    if (!words.about.empty()) text += fmt::format("about = {}\n", tomlString(words.about));
    if (words.beat >= 0) text += fmt::format("line = {}\n", words.beat + 1);
  }
  return text;
}

}  // namespace

Names settingKeys() {
  Names keys{"workload", "seed", "faults"};
  for (const NumberSetting& setting : numberSettings()) keys.emplace_back(setting.name);
  for (const ChoiceSetting& setting : choiceSettings()) keys.emplace_back(setting.name);
  return keys;
}

void readSettings(const TomlReader& file, const toml::table& table, Scenario& scenario) {
  Settings& settings = scenario.settings;
  file.withText(table, "workload",
                [&](const auto& name) { settings.workload = workloadNamed(name); });
  for (const ChoiceSetting& setting : choiceSettings()) {
    file.withText(table, setting.name, [&](const auto& word) {
      setting.set(settings, word);
      checkLayout(settings);
    });
  }
  for (const NumberSetting& setting : numberSettings()) {
    const toml::node* node = table.get(setting.name);
    if (node == nullptr) continue;
    file.at(*node, [&] {
      setting.set(scenario, setting.whole ? static_cast<double>(file.integer(*node, setting.name))
                                          : file.number(*node, setting.name));
      checkTogether(settings);
    });
  }
  if (const toml::node* seed = table.get("seed")) {
    if (file.integer(*seed, "seed") < 0)
      file.refuse(*seed, translated("seed must not be negative"));
    scenario.seed = file.integer(*seed, "seed");
  }
  if (const toml::node* faults = table.get("faults")) {
    for (const toml::node& fault : file.list(*faults, "faults")) {
      file.at(fault, [&] {
        settings.faults.push_back(parseFault(file.text(fault, "faults")));
        checkTogether(settings);
      });
    }
  }
}

LockKindPtr readLock(const TomlReader& file, const std::string& key,
                     const std::filesystem::path& folder) {
  const toml::table& root = file.root();
  const std::string textKey = key + "-text";
  LockKindPtr lock;
  if (root.contains(textKey)) {
    const std::string name = root[key].value_or(textKey);
    file.withText(root, textKey,
                  [&](const auto& text) { lock = parseLockFile(text, name + ".toml"); });
  } else {
    file.withText(root, key, [&](const auto& name) { lock = findLock(name, folder); });
  }
  return lock;
}

std::vector<Directive> readSchedule(const TomlReader& file, const toml::table& table, int workers) {
  std::vector<Directive> schedule;
  if (const toml::node* lines = table.get("schedule")) {
    for (const toml::node& line : file.list(*lines, "schedule"))
      schedule.push_back(readDirective(file, line, workers));
  }
  return schedule;
}

InvariantSet readInvariants(const TomlReader& file, const toml::node& list, std::string_view key,
                            const Settings& settings) {
  InvariantSet set;
  for (const toml::node& name : file.list(list, key))
    set.set(
        indexOf(file.at(name, [&] { return judgedInvariant(file.text(name, key), settings); })));
  return set;
}

Scenario parseScenario(std::string_view text, const std::filesystem::path& path) {
  const TomlReader file(text, path.string());
  const toml::table& root = file.root();
  if (const toml::node* acquire = root.get("acquire"))
    file.refuse(*acquire, translated("this is a lock file, not a scenario: give it with --lock"));
  if (const toml::node* lessons = root.get("lessons"))
    file.refuse(*lessons, translated("this is a course, not a single lesson"));
  if (root.empty()) throw FileError(path.string(), 1, translated("the file has nothing in it"));
  Names keys{"version", "title",     "question", "conclusion", "cure",      "mode",
             "lock",    "lock-text", "schedule", "expect",     "challenge", "review"};
  std::ranges::copy(settingKeys(), std::back_inserter(keys));
  file.allowOnly(root, keys);

  Scenario scenario{.name = printable(path.stem().string()), .settings = defaultSettings()};
  file.withText(root, "title", [&](const auto& line) { scenario.title = prose(line); });
  file.withText(root, "question", [&](const auto& line) { scenario.question = prose(line); });
  file.withText(root, "conclusion", [&](const auto& line) { scenario.conclusion = prose(line); });
  file.withText(root, "cure", [&](const auto& line) { scenario.cure = prose(line); });
  scenario.folder = path.parent_path();
  file.withText(root, "mode", [&](const auto& name) { scenario.mode = modeNamed(name); });
  if (const LockKindPtr lock = readLock(file, "lock", scenario.folder))
    scenario.settings.lock = lock;
  readSettings(file, root, scenario);
  scenario.schedule = readSchedule(file, root, scenario.settings.workers);
  if (const toml::node* expect = root.get("expect")) {
    scenario.expectation = readExpectation(file, file.table(*expect, "expect"), scenario.settings);
  }
  if (const toml::node* challenge = root.get("challenge")) {
    scenario.challenge =
        readChallenge(file, file.table(*challenge, "challenge"), scenario.settings);
  }
  if (const toml::node* review = root.get("review")) {
    for (const toml::node& words : file.list(*review, "review")) {
      scenario.review.push_back(
          readUnreviewed(file, file.table(words, "review"), std::ssize(scenario.schedule)));
    }
  }
  return scenario;
}

std::string whyNotSavable(const Scenario& scenario) {
  if (!scenario.settings.lock->program) return {};
  return translated(
      "a lesson cannot hold a program, as opening a file never starts one; save a trace instead");
}

std::string scenarioText(const Scenario& scenario) {
  if (const std::string why = whyNotSavable(scenario); !why.empty()) throw InputError(why);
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
  return text + reviewText(scenario.review);
}

Scenario scenarioOf(const Run& run, const Scenario& source) {
  Scenario scenario = source;
  scenario.mode = run.mode;
  // The faults that struck are among the moves, and must not strike a second time.
  scenario.settings = run.mode == Mode::live ? run.settings : withoutFaults(run.settings);
  if (run.mode == Mode::step) scenario.seed.reset();

  std::vector<Directive> moves;
  std::map<int, int> lastMoveOf;
  for (const PlayedMove& played : run.moves) {
    if (played.beat >= 0) lastMoveOf[played.beat] = static_cast<int>(moves.size());
    moves.push_back(Directive::of(played.move));
  }
  for (const auto& [beat, move] : lastMoveOf) {
    if (beat < std::ssize(scenario.schedule))
      moves[move].say = std::exchange(scenario.schedule[beat].say, {});
  }
  std::string title = std::exchange(scenario.title, {});
  scenario.adapt();
  scenario.adapted = false;
  scenario.title = std::move(title);
  scenario.schedule = std::move(moves);
  for (Unreviewed& words : scenario.review)
    words.beat = lastMoveOf.contains(words.beat) ? lastMoveOf[words.beat] : -1;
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
