#include "formats/lock_file.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "base/embedded.hpp"
#include "code/step_list_lock.hpp"
#include "formats/stray_placeholders.hpp"
#include "formats/toml_reader.hpp"
#include "oracle/naming.hpp"
#include "redis/command_traits.hpp"

namespace locklab {
namespace {

constexpr std::size_t mostSteps = 100;

/// Reads the steps, and notes along the way what the drivers must know of them.
class LockFileReader {
 public:
  explicit LockFileReader(const TomlReader& file) : file_(&file) {}

  /// Each list may use what the acquire steps save.
  std::vector<ListedStep> readList(std::string_view key, Names& known) {
    std::vector<ListedStep> steps;
    const toml::node* list = file_->root().get(key);
    if (list == nullptr) return steps;
    for (const toml::node& node : file_->list(*list, key)) {
      if (steps.size() == mostSteps) {
        file_->refuse(node, fmt::format("a list may have at most {} steps", mostSteps));
      }
      steps.push_back(readStep(file_->table(node, "a step"), known));
    }
    return steps;
  }

  LockKind found;

 private:
  ListedStep readStep(const toml::table& table, Names& known) {
    known_ = known;
    file_->allowOnly(table, {"send", "script", "need", "save"});
    if (table.contains("send") == table.contains("script")) {
      file_->refuse(table, "a step has either a send or a script");
    }
    ListedStep step{.line =
                        TomlReader::lineOf(*table.get(table.contains("send") ? "send" : "script"))};
    file_->withText(table, "send", [&](const std::string& line) {
      const Names words = splitCommandLine(line);
      if (words.empty()) throw InputError("send has no command");
      for (const std::string& word : words) step.words.emplace_back(word, known);
      inspectCommand(words, step.line);
    });
    file_->withText(table, "script", [&](const std::string& lua) {
      for (const char* word : {"EVAL", "1", "{key}", "{token}", "{lease_ms}"}) {
        step.words.emplace_back(word, known);
      }
      step.words.insert(step.words.begin() + 1, Pattern::literal(lua));
      inspectScript(lua);
      pointOut(placeholderInScript(lua, known), step.line);
    });
    if (const auto number = table["need"].value_exact<std::int64_t>()) {
      step.need = Pattern::literal(std::to_string(*number));
    } else {
      file_->withText(table, "need", [&](const std::string& need) {
        step.need.emplace(trimmed(need), known);
        pointOut(wideBracesIn(need, known), TomlReader::lineOf(*table.get("need")));
        found.traits.namesWorkers = found.traits.namesWorkers || hasRealToken(need, seatCount);
      });
    }
    file_->withText(table, "save", [&](const std::string& name) {
      step.save = trimmed(name);
      if (step.save.empty() || step.save.find_first_of("{} ") != std::string::npos ||
          std::ranges::count(givenPlaceholders(), lowered(step.save)) > 0) {
        throw InputError("save takes a name of your own, without braces or spaces");
      }
      known.push_back(step.save);
    });
    return step;
  }

  // What is read here only prepares servers and spares time. No verdict comes from it.
  void inspectCommand(const Names& words, int line) {
    LockTraits& traits = found.traits;
    traits.readsClock = traits.readsClock || timeUseOf(words) == TimeUse::clock;
    traits.needsReplica = traits.needsReplica || isAmong(words.front(), {"WAIT"});
    traits.usesScriptCache =
        traits.usesScriptCache || isAmong(words.front(), {"EVALSHA", "SCRIPT"});
    inspectWord(words.front());
    if (isAmong(words.front(), {"EVAL"}) && words.size() > 1) inspectScript(words[1]);
    for (const std::string& word : words) pointOut(wideBracesIn(word, known_), line);
  }

  void inspectScript(std::string_view lua) {
    std::string plain = lowered(lua);
    std::erase_if(plain, [](char letter) { return letter == ' ' || letter == '\n'; });
    std::ranges::replace(plain, '"', '\'');
    for (const std::string_view piece : split(plain, '\'')) inspectWord(piece);
    if (plain.find("math.random") != std::string::npos)
      found.beyondCheck = "a script calls math.random, so it is not deterministic";
  }

  void inspectWord(std::string_view word) {
    found.traits.readsClock = found.traits.readsClock || isAmong(word, {"PXAT", "EXAT"}) ||
                              timeUseOf({std::string(word)}) == TimeUse::clock;
    if (std::string why = whyBeyondCheck(word); !why.empty()) found.beyondCheck = std::move(why);
  }

  void pointOut(const std::string& mistake, int line) {
    if (mistake.empty()) return;
    found.likelyMistakes.push_back(fmt::format(
        "Nothing is said to hold, as there is a likely mistake at line {} of the lock file: {}.",
        line, mistake));
  }

  Names known_;
  const TomlReader* file_;
};

}  // namespace

LockKindPtr parseLockFile(std::string_view text, const std::string& fileName) {
  const TomlReader file(text, fileName);
  file.allowOnly(file.root(), {"version", "name", "summary", "acquire", "on_failure", "release"});
  LockKind kind{.name = printable(std::filesystem::path(fileName).stem().string()),
                .fileText = std::string(text)};
  file.withText(file.root(), "name", [&](const std::string& name) {
    kind.name = printable(trimmed(name));
    if (kind.name.empty() || characterCount(kind.name) > 60) {
      throw InputError("name must have 1 to 60 characters");
    }
  });
  file.withText(file.root(), "summary", [&](const auto& line) { kind.summary = printable(line); });

  LockFileReader reader(file);
  auto lists = std::make_shared<StepLists>();
  Names known = givenPlaceholders();
  lists->acquire = reader.readList("acquire", known);
  if (lists->acquire.empty()) throw FileError(fileName, 1, "a lock needs an [[acquire]] step");
  Names knownOnFailure = known;
  lists->onFailure = reader.readList("on_failure", knownOnFailure);
  lists->release = reader.readList("release", known);
  kind.traits = reader.found.traits;
  kind.traits.opaque = true;
  kind.beyondCheck = reader.found.beyondCheck;
  kind.likelyMistakes = reader.found.likelyMistakes;
  kind.make = [lists](Worker& me, std::string key) {
    return makeStepListLock(lists, me, std::move(key));
  };
  return std::make_shared<LockKind>(std::move(kind));
}

bool isLockFile(std::string_view text, const std::string& fileName) {
  return TomlReader(text, fileName).root().contains("acquire");
}

LockKindPtr findLock(std::string_view nameOrPath, const std::filesystem::path& folder) {
  const std::string_view given = trimmed(nameOrPath);
  const std::filesystem::path path = folder / given;
  if (given.find_first_of("/.") == std::string_view::npos) return builtInLock(given);
  return parseLockFile(readFile(path, mostTomlBytes), path.string());
}

std::vector<LockKindPtr> exampleLocks() {
  std::vector<LockKindPtr> examples;
  for (const auto& [name, text] : embeddedFiles()) {
    if (!name.starts_with("examples/")) continue;
    examples.insert(name.ends_with("/my-lock.toml") ? examples.begin() : examples.end(),
                    parseLockFile(text, std::string(name)));
  }
  return examples;
}

}  // namespace locklab
