#include "formats/setting_table.hpp"

#include <fmt/format.h>

#include <charconv>
#include <cmath>
#include <nlohmann/json.hpp>

#include "base/errors.hpp"
#include "base/language.hpp"
#include "catalog/catalog.hpp"
#include "code/lock.hpp"
#include "workloads/skew.hpp"

namespace locklab {
namespace {

using Use = NumberSetting::Use;

template <auto Group, auto Member>
NumberSetting setting(std::string_view name, std::string_view meaning, double least, double most,
                      Use use) {
  using Value = std::remove_cvref_t<decltype(std::declval<Scenario>().*Group.*Member)>;
  const auto get = [](const Scenario& scenario) {
    if constexpr (std::is_same_v<Value, Millis>) {
      return static_cast<double>((scenario.*Group.*Member).count());
    } else {
      return static_cast<double>(scenario.*Group.*Member);
    }
  };
  const auto put = [](Scenario& scenario, double value) {
    using Number = std::conditional_t<std::is_same_v<Value, double>, double, int>;
    scenario.*Group.*Member = Value{static_cast<Number>(value)};
  };
  return {name, meaning, least, most, !std::is_same_v<Value, double>, use, get, put};
}

template <auto Member>
NumberSetting plain(std::string_view name, std::string_view meaning, double least, double most,
                    Use use = Use::always) {
  return setting<&Scenario::settings, Member>(name, meaning, least, most, use);
}

template <auto Member>
NumberSetting budget(std::string_view name, std::string_view meaning, double most = 15) {
  return setting<&Scenario::budget, Member>(name, meaning, 0, most, Use::faultBudget);
}

template <class Enum, std::size_t Count>
ChoiceSetting choice(std::string_view name, std::string_view meaning, Enum Settings::* member,
                     const std::array<const char*, Count>& words) {
  return {name,
          meaning,
          {words.begin(), words.end()},
          [member](const Settings& settings) { return static_cast<std::size_t>(settings.*member); },
          [member](Settings& settings, std::size_t index) {
            settings.*member = static_cast<Enum>(index);
          }};
}

constexpr double dayMs = 86'400'000;
constexpr std::int64_t mostIncrements = 1'000'000;

std::vector<NumberSetting> commonSettings() {
  return {
      plain<&Settings::workers>("workers", translatable("Workers; in Live each is a thread"), 1,
                                indexOf(WorkerId::last) + 1),
      plain<&Settings::rounds>("rounds", translatable("Times that each worker takes the lock"), 1,
                               mostIncrements),
      plain<&Settings::increments>("increments", translatable("Increments in each round"), 1,
                                   mostIncrements),
      plain<&Settings::lease>("lease-ms", translatable("The lock key's time to live"), 1, dayMs),
      plain<&Settings::work>("work-ms", translatable("Work between a read and its write"), 0,
                             dayMs),
      plain<&Settings::retry>("retry-ms", translatable("Sleep between two attempts"), 1, dayMs),
      plain<&Settings::wait>("wait-ms", translatable("How long a waiting lock keeps trying"), 0,
                             dayMs),
      plain<&Settings::hosts>("hosts", translatable("Hosts that the workers are dealt out to"), 1,
                              500),
      plain<&Settings::permits>(
          "permits", translatable("Workers that may be inside at once, as with a semaphore"), 1,
          100),
      plain<&Settings::redos>(
          "redos", translatable("Fresh starts after a refused write, in each round"), 0, 1000),
      plain<&Settings::stallRate>("stall-rate",
                                  translatable("Percent chance of a stall before each command"), 0,
                                  100, Use::randomFaults),
      plain<&Settings::stall>("stall-ms", translatable("The length of a random stall"), 1, dayMs,
                              Use::randomFaults),
      plain<&Settings::crashRate>("crash-rate",
                                  translatable("Percent chance of a crash before each command"), 0,
                                  100, Use::randomFaults),
      plain<&Settings::errorRate>(
          "error-rate", translatable("Percent chance of an error before each work command"), 0, 100,
          Use::randomFaults),
      budget<&FaultBudget::stalls>("stalls", translatable("Stalls allowed in one schedule")),
      budget<&FaultBudget::crashes>("crashes", translatable("Crashes allowed in one schedule")),
      budget<&FaultBudget::errors>("errors",
                                   translatable("Errors in the work allowed in one schedule")),
      budget<&FaultBudget::restarts>(
          "restarts", translatable("Restarts of a server allowed in one schedule"), 5),
      budget<&FaultBudget::evictions>(
          "evictions", translatable("Shortages of memory allowed in one schedule"), 5),
      budget<&FaultBudget::clockJumps>(
          "clock-jumps", translatable("Jumps of a server's clock allowed in one schedule"), 5),
      budget<&FaultBudget::lostReplies>("lost-replies",
                                        translatable("Lost replies allowed in one schedule"), 5),
      budget<&FaultBudget::failovers>(
          "failovers", translatable("Failovers to a replica allowed in one schedule"), 5),
      budget<&FaultBudget::lateRequests>(
          "late-requests",
          translatable("Requests that arrive after their timeout allowed in one schedule"), 5),
  };
}

NumberSetting settingOf(const Parameter* parameter) {
  return {parameter->name,
          parameter->meaning,
          static_cast<double>(parameter->least),
          static_cast<double>(parameter->most),
          true,
          Use::workload,
          [parameter](const Scenario& scenario) { return scenario.settings[*parameter]; },
          [parameter](Scenario& scenario, double value) {
            scenario.settings.parameters[parameter] = static_cast<int>(value);
          },
          parameter};
}

bool familyHas(const Workload& workload, const Parameter* parameter) {
  return std::ranges::any_of(versionsOf(workload), [&](const Workload* version) {
    return std::ranges::count(version->parameters(), parameter) > 0;
  });
}

[[noreturn]] void refuseValue(const NumberSetting& setting, std::string_view given) {
  const std::string most = grouped(static_cast<std::int64_t>(setting.most));
  throw InputError(setting.whole ? translated("{} must be a whole number from {} to {}, not {}",
                                              setting.name, setting.least, most, given)
                                 : translated("{} must be a number from {} to {}, not {}",
                                              setting.name, setting.least, most, given));
}

Names modeNames() {
  return {"step", "live"};
}

}  // namespace

void NumberSetting::set(Scenario& scenario, double value) const {
  if (std::isnan(value) || value < least || value > most || (whole && value != std::floor(value))) {
    refuseValue(*this, fmt::format("{}", value));
  }
  put(scenario, value);
}

void NumberSetting::setFromText(Scenario& scenario, std::string_view text) const {
  text = trimmed(text);
  double value = 0;
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), value);
  // "1.000" is a thousand in much of the world.
  const bool ambiguous = whole && text.find('.') != std::string_view::npos;
  if (error != std::errc{} || end != text.data() + text.size() || ambiguous) {
    refuseValue(*this, translated("'{}'", shortened(printable(text), 30)));
  }
  set(scenario, value);
}

std::span<const NumberSetting> numberSettings() {
  static const std::vector<NumberSetting> all = [] {
    std::vector<NumberSetting> table = commonSettings();
    for (const auto& workload : builtInWorkloads()) {
      for (const Parameter* parameter : workload->parameters()) {
        if (std::ranges::count(table, parameter, &NumberSetting::parameter) == 0)
          table.push_back(settingOf(parameter));
      }
    }
    return table;
  }();
  return all;
}

std::span<const ChoiceSetting> choiceSettings() {
  static const std::array all{
      choice("unlock",
             translatable("When the caller releases: whenever it won, not after an error, or even "
                          "when it lost"),
             &Settings::unlock, unlockNames),
      choice("topology",
             translatable("What stands for the lock's server; the last two in Live only"),
             &Settings::topology, topologyNames),
      choice("persistence", translatable("What the lock's servers write to disk"),
             &Settings::persistence, persistenceNames),
      choice("eviction", translatable("Their maxmemory-policy"), &Settings::eviction,
             evictionNames),
      choice("hash-tag", translatable("Whether a Cluster's keys share a hash tag, and so a slot"),
             &Settings::hashTag, hashTagNames),
  };
  return all;
}

bool matters(std::string_view name, const Workload& workload) {
  if (workload.family.triesOnce && (name == "retry-ms" || name == "wait-ms")) return false;
  constexpr std::array ofLocks{"lock",    "unlock", "lease-ms", "retry-ms",
                               "wait-ms", "hosts",  "permits"};
  if (std::ranges::count(ofLocks, name) > 0) return workload.version.usesLock;
  if (name == "increments" || name == "redos") return workload.family.countsUp;
  const auto setting = std::ranges::find(numberSettings(), name, &NumberSetting::name);
  return setting == numberSettings().end() || setting->parameter == nullptr ||
         std::ranges::count(workload.parameters(), setting->parameter) > 0;
}

void changeWorkload(Settings& settings, const Workload* workload) {
  if (std::exchange(settings.workload, workload) == workload) return;
  std::erase_if(settings.parameters, [&](const auto& given) {
    // A skew that is kept would set the locks' clocks apart, in a workload that does not show it.
    return given.first == &skew ? !matters(skew.name, *workload)
                                : !familyHas(*workload, given.first);
  });
}

Mode modeNamed(std::string_view name) {
  return static_cast<Mode>(choose("mode", name, modeNames()));
}

std::string nameOf(Mode mode) {
  return modeNames().at(static_cast<std::size_t>(mode));
}

void checkTogether(const Settings& settings) {
  const std::int64_t total =
      std::int64_t{settings.workers} * settings.rounds * incrementsOf(settings);
  if (total > mostIncrements) {
    throw InputError(translated("workers × rounds × increments is {}, and the limit is {}",
                                grouped(total), grouped(mostIncrements)));
  }
  for (const auto& [parameter, value] : settings.parameters) {
    if (familyHas(*settings.workload, parameter) ||
        (parameter == &skew && settings.workload->version.usesLock))
      continue;
    throw InputError(translated("{} is no setting of the workload {}", parameter->name,
                                settings.workload->name()));
  }
  for (const Fault& fault : settings.faults) {
    const WorkerId named = std::max(fault.worker, fault.move.worker);
    if (indexOf(named) >= settings.workers) {
      throw InputError(translatedPlural(R"(the fault "{1}" names {2}, but the run has {0} worker)",
                                        R"(the fault "{1}" names {2}, but the run has {0} workers)",
                                        settings.workers, fault.text, nameOf(named)));
    }
  }
  checkLayout(settings);
}

nlohmann::ordered_json settingsJson(const Settings& settings) {
  const Scenario scenario{.settings = settings};
  nlohmann::ordered_json json{{"workload", settings.workload->name()},
                              {"lock", settings.lock->name}};
  if (!settings.lock->fileText.empty()) json["lock-text"] = settings.lock->fileText;
  // Never its command, so that no file can start one.
  if (const LockTraits& traits = settings.lock->traits; settings.lock->program) {
    json["program"] = {{"servers", traits.servers},
                       {"fences", traits.fences},
                       {"reads_clock", traits.readsClock},
                       {"waits_for_signal", traits.waitsForSignal}};
  }
  for (const NumberSetting& setting : numberSettings()) {
    if (setting.use == Use::faultBudget || (setting.name == "permits" && settings.permits == 1))
      continue;
    if (setting.parameter != nullptr && !matters(setting.name, *settings.workload) &&
        !settings.parameters.contains(setting.parameter))
      continue;
    const double value = setting.get(scenario);
    json[std::string(setting.name)] = value;
    if (setting.whole) json[std::string(setting.name)] = static_cast<std::int64_t>(value);
  }
  for (const ChoiceSetting& setting : choiceSettings())
    json[std::string(setting.name)] = setting.words.at(setting.get(settings));
  for (const Fault& fault : settings.faults) json["faults"].push_back(fault.text);
  return json;
}

bool sameSettings(const Settings& one, const Settings& other) {
  return one.lock->program == other.lock->program && settingsJson(one) == settingsJson(other);
}

bool resettle(Scenario& scenario, const Settings& settings) {
  checkTogether(settings);
  if (sameSettings(settings, scenario.settings)) return false;
  scenario.adapt();
  scenario.settings = settings;
  return true;
}

}  // namespace locklab
