#include "formats/trace_file.hpp"

#include <fmt/format.h>

#include <nlohmann/json.hpp>

#include "base/files.hpp"
#include "base/language.hpp"
#include "formats/event_json.hpp"
#include "formats/lock_file.hpp"
#include "formats/phrases.hpp"
#include "formats/replay.hpp"
#include "formats/setting_table.hpp"
#include "formats/stored_text.hpp"
#include "formats/trace_upgrade.hpp"
#include "formats/version.hpp"
#include "program/program_lock.hpp"
#include "step/session.hpp"

namespace locklab {
namespace {

constexpr std::string_view traceFormat = "locklab-trace";
constexpr int deepestNesting = 32;
constexpr std::size_t mostValuesHeld = Session::mostMoves + 100'000;

void allowOnly(const Json& object, const Names& keys) {
  for (const auto& [key, value] : object.items()) {
    if (std::ranges::find(keys, key) == keys.end()) throw InputError(unknownName("key", key, keys));
  }
}

void refuseBeyondMostEvents(std::size_t count) {
  if (count > Run::mostEvents)
    throw InputError(translated("it has more than {} events", grouped(Run::mostEvents)));
}

/// Never too high, as only an event has this key. It is known long before they are parsed.
std::size_t leastEventsIn(std::string_view text) {
  constexpr std::string_view key = R"("kind":)";
  std::size_t count = 0;
  for (auto at = text.find(key); at != std::string_view::npos; at = text.find(key, at + key.size()))
    ++count;
  return count;
}

/// Reads no further than the version, which a tool that sorts keys puts last.
std::int64_t versionIn(std::string_view text) {
  struct Found : std::exception {
    explicit Found(std::int64_t number) : version(number) {}
    std::int64_t version;
  };
  std::string key;
  try {
    std::ignore = Json::parse(text, [&](int depth, Json::parse_event_t what, const Json& value) {
      if (depth > deepestNesting) throw Found(traceVersion);
      if (depth == 1 && what == Json::parse_event_t::key) key = value;
      if (depth == 1 && key == "version" && value.is_number_integer())
        throw Found(value.get<std::int64_t>());
      return depth == 0 || (depth == 1 && what == Json::parse_event_t::key && key == "version");
    });
  } catch (const Found& found) {
    return found.version;
  } catch (const Json::exception&) {
    return traceVersion;  // The whole reading says what is wrong, and where.
  }
  return traceVersion;
}

Settings settingsFromJson(const Json& json) {
  Scenario scenario{.settings = defaultSettings()};
  Settings& settings = scenario.settings;
  settings.workload = workloadNamed(json.value("workload", "counter"));
  Names keys{"workload", "lock", "lock-text", "program", "faults"};
  for (const ChoiceSetting& setting : choiceSettings()) {
    keys.emplace_back(setting.name);
    setting.set(settings, json.value(keys.back(), setting.words.front()));
  }
  for (const NumberSetting& setting : numberSettings()) {
    keys.emplace_back(setting.name);
    if (json.contains(keys.back())) setting.setFromText(scenario, json.at(keys.back()).dump());
  }
  allowOnly(json, keys);
  const std::string lock = json.at("lock");
  if (const auto program = json.find("program"); program != json.end()) {
    if (const Json& servers = program->at("servers"); servers < 1 || servers > mostLockServers)
      throw InputError(
          translated("a program's servers must be a number from 1 to {}", mostLockServers));
    settings.lock =
        recordedProgram(printable(lock), {.readsClock = program->at("reads_clock"),
                                          .fences = program->at("fences"),
                                          .servers = program->at("servers"),
                                          .waitsForSignal = program->at("waits_for_signal")});
  } else {
    settings.lock = json.contains("lock-text")
                        ? parseLockFile(json.at("lock-text").get<std::string>(), lock + ".toml")
                        : builtInLock(lock);
  }

  for (const std::string& fault : json.value("faults", Names{})) {
    settings.faults.push_back(parseFault(fault));
  }
  checkTogether(settings);
  return settings;
}

/// Keeps track of the place, and turns events into their compact form as they are parsed.
class TraceReader {
 public:
  Trace read(std::string_view text) {
    refuseBeyondMostEvents(leastEventsIn(text));
    // Known before the events, which each version spells in its own way.
    version_ = versionIn(text);
    checkFormatVersion(version_, traceVersion);
    const Json json = Json::parse(text, [this](int depth, Json::parse_event_t what, Json& value) {
      return keeps(depth, what, value);
    });
    if (!json.is_object() || json.value("format", Json{}) != traceFormat) {
      throw InputError(translated("this is not a Lock Lab trace"));
    }
    place = "version";
    checkFormatVersion(json.at("version"), traceVersion);
    place.clear();
    allowOnly(json, {"format", "version", "mode", "settings", "failure", "doubted", "unjudged",
                     "not_replayable", "notes", "moves", "events"});
    trace_.mode = modeNamed(json.at("mode").get<std::string>());
    if (!json.at("events").is_array() || !json.at("events").empty()) {
      throw InputError(translated("events must be a list of objects"));
    }
    trace_.caveats = {retold(printable(json.value("failure", "")))};
    for (const std::string& note : json.value("notes", Names{})) {
      trace_.caveats.notes.push_back(retold(printable(note)));
    }
    for (const std::string& name : json.value("doubted", Names{})) {
      trace_.caveats.doubted.set(indexOf(invariantNamed(name)));
    }
    for (const std::string& name : json.value("unjudged", Names{})) {
      trace_.caveats.unjudged.set(indexOf(invariantNamed(name)));
    }
    trace_.caveats.whyNotReplayable = retold(printable(json.value("not_replayable", "")));
    place = "settings";
    trace_.settings = settingsFromJson(json.at("settings"));
    for (const Json& move : json.at("moves")) readMove(move);
    if (version_ == 1) upgradeFromVersion1(trace_);
    checkEvents();
    return std::move(trace_);
  }

  std::string place;

 private:
  bool keeps(int depth, Json::parse_event_t what, Json& value) {
    if (depth > deepestNesting) {
      throw InputError(translated("it is nested more than {} deep", deepestNesting));
    }
    // Events are dropped as they are read. All else stays in memory, at many times its size.
    if (++valuesHeld_ > mostValuesHeld)
      throw InputError(translated("it has more than {} moves or other values in one piece",
                                  grouped(Session::mostMoves)));
    if (depth == 1 && what == Json::parse_event_t::key) section_ = value;
    if (depth == 2 && what == Json::parse_event_t::object_start) heldBeforeEvent_ = valuesHeld_ - 1;
    if (depth != 2 || what != Json::parse_event_t::object_end || section_ != "events") return true;
    placeAtEvent(trace_.events.size());
    refuseBeyondMostEvents(trace_.events.size() + 1);
    if (version_ == 1) respellFromVersion1(value);
    trace_.events.push_back(eventFromJson(value));
    place.clear();
    valuesHeld_ = heldBeforeEvent_;
    return false;
  }

  void readMove(const Json& text) {
    place = translated("move {}", trace_.moves.size() + 1);
    const Directive directive = parseDirective(text.get<std::string>());
    if (directive.kind != Directive::Kind::move)
      throw InputError(translated("a trace holds single moves only"));
    trace_.moves.push_back(directive.move);
  }

  void checkEvents() {
    for (std::size_t index = 0; index < trace_.events.size(); ++index) {
      const Event& event = trace_.events[index];
      const auto require = [&](bool condition, const char* otherwise) {
        if (condition) return;
        placeAtEvent(index);
        throw InputError(translation(otherwise));
      };
      require(index == 0 || event.at >= trace_.events[index - 1].at,
              translatable("it is earlier than the one before"));
      require(indexOf(event.worker) < trace_.settings.workers,
              translatable("the run has no such worker"));
      require(event.fact() == nullptr ||
                  std::ranges::count(trace_.settings.workload->family.facts, event.fact()) > 0,
              translatable("its fact is of another workload"));
      require(trace_.mode == Mode::step || event.step == 0,
              translatable("a Live run has no steps"));
    }
  }

  void placeAtEvent(std::size_t index) {
    place = fmt::format(fmt::runtime(eventPlace_), index + 1);
  }

  std::string eventPlace_ = translation(translatable("event {}"));  // Once, for millions of events.
  Trace trace_;
  std::int64_t version_ = traceVersion;
  std::string section_;
  std::size_t valuesHeld_ = 0;
  std::size_t heldBeforeEvent_ = 0;
};

}  // namespace

std::string traceText(const Run& run) {
  Json head{{"format", traceFormat},
            {"version", traceVersion},
            {"mode", nameOf(run.mode)},
            {"settings", settingsJson(run.settings)}};
  if (!run.caveats.failure.empty()) head["failure"] = run.caveats.failure;
  if (run.caveats.doubted.any()) head["doubted"] = namesOf(run.caveats.doubted);
  if (run.caveats.unjudged.any()) head["unjudged"] = namesOf(run.caveats.unjudged);
  if (const std::string why = whyNotReplayable(run); !why.empty()) head["not_replayable"] = why;
  if (!run.caveats.notes.empty()) head["notes"] = run.caveats.notes;
  head["moves"] = Json::array();
  for (const PlayedMove& played : run.moves) head["moves"].push_back(textOf(played.move));

  // One event a line: easy to read and to diff, and no tree of a million objects is ever built.
  std::string text = jsonText(head, 2);
  text.resize(text.rfind('\n'));
  text += ",\n  \"events\": [";
  for (const char* before = "\n    "; const Event& event : run.events) {
    // A replay makes these again, but a program's trace opens without one.
    if (event.kind == EventKind::poised && !run.settings.lock->program) continue;
    text.append(std::exchange(before, ",\n    ")).append(jsonText(eventJson(event)));
  }
  return text + "\n  ]\n}\n";
}

Trace parseTrace(std::string_view text, const std::string& fileName) {
  TraceReader reader;
  std::string cause;
  try {
    return reader.read(text);
  } catch (const Json::exception& error) {
    cause = error.what();
    cause.erase(0, cause.find("] ") + 2);  // The library's own code for the error.
  } catch (const InputError& error) {
    cause = error.what();
  }
  cause = shortened(printable(cause), 300);
  if (!reader.place.empty()) cause = translated("{}: {}", reader.place, cause);
  throw InputError(translated("{}: {}", fileName, cause));
}

Trace readTrace(const std::filesystem::path& path) {
  return parseTrace(readFile(path, mostTraceBytes), path.string());
}

}  // namespace locklab
