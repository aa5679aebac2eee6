#include "formats/lock_file.hpp"

#include <algorithm>

#include "base/embedded.hpp"
#include "base/language.hpp"
#include "code/step_list_lock.hpp"
#include "formats/file_kind.hpp"
#include "formats/stray_placeholders.hpp"
#include "formats/toml_reader.hpp"
#include "oracle/naming.hpp"
#include "redis/command_traits.hpp"
#include "workloads/skew.hpp"

namespace locklab {
namespace {

constexpr std::size_t mostSteps = 100;
constexpr std::array listNames{"acquire", "on_failure", "release"};

/// Reads the steps, and notes along the way what the drivers must know of them.
class LockFileReader {
 public:
  explicit LockFileReader(const TomlReader& file) : file_(&file) {
    const toml::table& root = file.root();
    file.allowOnly(root,
                   {"version", "name", "summary", "retry", "acquire", "on_failure", "release"});
    leaveSavedNamesToFile();
    // Each list may use what the acquire steps save.
    known_ = lists.given;
    lists.acquire = readList("acquire");
    if (lists.acquire.empty())
      throw FileError(file.fileName(), 1, translated("a lock needs an [[acquire]] step"));
    const Names afterAcquire = known_;
    lists.onFailure = readList("on_failure");
    known_ = afterAcquire;
    lists.release = readList("release");
    if (const toml::node* retry = root.get("retry")) lists.retries = file.truth(*retry, "retry");
    lists.hasOwnerAndToken = usesOwner_ && usesToken_;
    lists.hostTime = hostTime;
  }

  StepLists lists;
  LockKind found;

 private:
  /// Files from before the lab gave these names use them for replies.
  void leaveSavedNamesToFile() {
    for (const char* key : listNames) {
      const toml::array* list = file_->root()[key].as_array();
      if (list == nullptr) continue;
      for (const toml::node& step : *list)
        std::erase(lists.given, trimmed(step.at_path("save").value_or(std::string_view())));
    }
  }

  std::vector<ListedStep> readList(std::string_view key) {
    std::vector<ListedStep> steps;
    const toml::node* list = file_->root().get(key);
    if (list == nullptr) return steps;
    for (const toml::node& node : file_->list(*list, key)) {
      if (steps.size() == mostSteps)
        file_->refuse(node, translated("a list may have at most {} steps", mostSteps));
      if (!node.is_table()) file_->refuse(node, translated("a step must be a table"));
      steps.push_back(readStep(*node.as_table()));
    }
    return steps;
  }

  ListedStep readStep(const toml::table& table) {
    file_->allowOnly(
        table, {"send", "script", "keys", "args", "need", "need_ok", "save", "fence", "optional"});
    const bool sends = table.contains("send");
    if (sends == table.contains("script"))
      file_->refuse(table, translated("a step has either a send or a script"));
    if (sends && (table.contains("keys") || table.contains("args")))
      file_->refuse(table, translated("keys and args go with a script, not with a send"));
    ListedStep step{.line = TomlReader::lineOf(*table.get(sends ? "send" : "script"))};
    file_->withText(table, "send", [&](const std::string& line) {
      const Names words = splitCommandLine(line);
      if (words.empty()) throw InputError(translated("send has no command"));
      for (const std::string& word : words) step.words.emplace_back(word, known_);
      inspectCommand(words, step.line);
    });
    file_->withText(table, "script", [&](const std::string& lua) { readScript(table, lua, step); });
    if (const toml::node* need = table.get("need"))
      file_->at(*need, [&] { readNeed(*need, step); });
    readSwitches(table, step);
    noteGivenPlaceholders(table, step);
    file_->withText(table, "save", [&](const std::string& name) {
      step.save = trimmed(name);
      if (step.save.empty() || step.save.find_first_of("{} ") != std::string::npos ||
          isAmong(step.save, {"KEY", "TOKEN", "LEASE_MS"})) {
        throw InputError(translated("save takes a name of your own, without braces or spaces"));
      }
      known_.push_back(step.save);
    });
    return step;
  }

  void readScript(const toml::table& table, const std::string& lua, ListedStep& step) {
    const Names keys = readWords(table, "keys", {"{key}"});
    const Names args = readWords(table, "args", {"{token}", "{lease_ms}"});
    step.words = {Pattern::literal("EVAL"), Pattern::literal(lua),
                  Pattern::literal(std::to_string(keys.size()))};
    for (const Names* words : {&keys, &args}) {
      for (const std::string& word : *words) step.words.emplace_back(word, known_);
    }
    inspectScript(lua);
    pointOut(placeholderInScript(lua, known_, keys, args), step.line);
  }

  Names readWords(const toml::table& table, std::string_view key, Names usual) {
    const toml::node* list = table.get(key);
    if (list == nullptr) return usual;
    if (!list->is_array())
      file_->refuse(*list, translated("{} must be a list in square brackets", key));
    Names words;
    for (const toml::node& item : *list->as_array()) {
      words.push_back(item.is_integer() ? std::to_string(file_->integer(item, key))
                                        : file_->text(item, key));
      file_->at(item, [&] { return Pattern(words.back(), known_); });
      pointOut(wideBracesIn(words.back(), known_), TomlReader::lineOf(item));
      if (isAmong(words.back(), {"PXAT", "EXAT"})) found.traits.readsClock = true;
    }
    return words;
  }

  void readNeed(const toml::node& node, ListedStep& step) {
    if (const auto number = node.value_exact<std::int64_t>()) {
      step.need = Pattern::literal(std::to_string(*number));
    } else {
      const std::string need = file_->text(node, "need");
      step.need.emplace(trimmed(need), known_);
      pointOut(wideBracesIn(need, known_), TomlReader::lineOf(node));
      found.traits.namesWorkers = found.traits.namesWorkers || hasRealToken(need, seatCount);
    }
  }

  void readSwitches(const toml::table& table, ListedStep& step) {
    if (const toml::node* fence = table.get("fence"))
      step.givesFence = file_->truth(*fence, "fence");
    if (const toml::node* optional = table.get("optional"))
      step.optional = file_->truth(*optional, "optional");
    if (const toml::node* ok = table.get("need_ok")) step.needsOk = file_->truth(*ok, "need_ok");
    if (std::ranges::count(std::array{step.need.has_value(), step.needsOk, step.optional}, true) >
        1)
      file_->refuse(table, translated("a step has only one of need, need_ok and optional"));
    found.traits.fences = found.traits.fences || step.givesFence;
  }

  void noteGivenPlaceholders(const toml::table& table, ListedStep& step) {
    const auto uses = [&](const char* name) {
      return lists.gives(name) && (step.sends(name) || step.compares(name));
    };
    usesOwner_ = usesOwner_ || uses("owner");
    usesToken_ = usesToken_ || uses("token");
    if (!uses("now_ms")) return;
    step.readsClock = step.sends("now_ms");
    if (!step.readsClock && !found.traits.usesHost) {
      file_->refuse(table, translated("in a need, {{now_ms}} is the time that an earlier command "
                                      "sent, and none has sent it"));
    }
    lists.comparesTime = lists.comparesTime || step.compares("now_ms");
    found.traits.readsClock = found.traits.usesHost = true;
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
      found.beyondCheck = translatable("a script calls math.random, so it is not deterministic");
  }

  void inspectWord(std::string_view word) {
    found.traits.readsClock = found.traits.readsClock || isAmong(word, {"PXAT", "EXAT"}) ||
                              timeUseOf({std::string(word)}) == TimeUse::clock;
    if (std::string why = whyBeyondCheck(word); !why.empty()) found.beyondCheck = std::move(why);
  }

  void pointOut(const std::string& mistake, int line) {
    if (mistake.empty()) return;
    found.likelyMistakes.push_back(translated(
        "Nothing is said to hold, as there is a likely mistake at line {} of the lock file: {}.",
        line, mistake));
  }

  Names known_;
  bool usesOwner_ = false;
  bool usesToken_ = false;
  const TomlReader* file_;
};

}  // namespace

LockKindPtr parseLockFile(std::string_view text, const std::string& fileName) {
  const TomlReader file(text, fileName);
  LockFileReader reader(file);
  LockKind kind = std::move(reader.found);
  kind.name = printable(std::filesystem::path(fileName).stem().string());
  kind.fileText = text;
  file.withText(file.root(), "name", [&](const std::string& name) {
    kind.name = printable(trimmed(name));
    if (kind.name.empty() || characterCount(kind.name) > 60)
      throw InputError(translated("name must have 1 to 60 characters"));
  });
  file.withText(file.root(), "summary", [&](const auto& line) { kind.summary = printable(line); });
  kind.traits.opaque = true;
  kind.make = [lists = std::make_shared<const StepLists>(std::move(reader.lists))](
                  Worker& me, std::string key) {
    return makeStepListLock(lists, me, std::move(key));
  };
  return std::make_shared<LockKind>(std::move(kind));
}

bool haveSameSteps(const LockKind& one, const LockKind& other, LockPart part) {
  const auto stepsOf = [part](const LockKind& lock) {
    const TomlReader file(lock.fileText, lock.name);
    StepLists lists = LockFileReader(file).lists;
    return part == LockPart::acquire ? lists.acquire : lists.release;
  };
  return std::ranges::equal(stepsOf(one), stepsOf(other), &ListedStep::isSameAs);
}

std::optional<std::string> lockFileOf(const LockKind& lock) {
  if (!lock.fileText.empty()) return lock.fileText;
  const auto text = findEmbedded("assets/locks/" + lock.name + ".toml");
  return lock.isBuiltIn() && text ? std::optional(std::string(*text)) : std::nullopt;
}

LockKindPtr findLock(std::string_view nameOrPath, const std::filesystem::path& folder) {
  const std::string_view given = trimmed(nameOrPath);
  const std::filesystem::path path = folder / given;
  if (!isPath(given)) return builtInLock(given);
  return parseLockFile(readFile(path, mostTomlBytes), path.string());
}

std::vector<LockKindPtr> exampleLocks() {
  std::vector<LockKindPtr> examples;
  for (const auto& [name, text] : embeddedFiles()) {
    if (!name.starts_with("examples/") || !name.ends_with(".toml")) continue;
    examples.insert(name.ends_with("/my-lock.toml") ? examples.begin() : examples.end(),
                    parseLockFile(text, std::string(name)));
  }
  return examples;
}

}  // namespace locklab
