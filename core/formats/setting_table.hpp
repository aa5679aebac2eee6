#pragma once

#include <nlohmann/json_fwd.hpp>

#include <functional>

#include "step/scenario.hpp"

// The settings by name. Flags, scenario files, traces and the window's form all come from here.
namespace locklab {

struct NumberSetting {
  enum class Use : std::uint8_t { always, randomFaults, faultBudget, workload };

  std::string_view name;
  std::string_view meaning;
  double least;
  double most;
  bool whole;
  Use use;
  std::function<double(const Scenario&)> get;
  std::function<void(Scenario&, double)> put;
  const Parameter* parameter = nullptr;  ///< For one that belongs to a workload.

  /// Throws InputError for a value out of range.
  void set(Scenario& scenario, double value) const;
  void setFromText(Scenario& scenario, std::string_view text) const;
};

std::span<const NumberSetting> numberSettings();

/// A setting that is one of a few words.
struct ChoiceSetting {
  std::string_view name;
  std::string_view meaning;
  Names words;  ///< The first is the default.
  std::function<std::size_t(const Settings&)> get;
  std::function<void(Settings&, std::size_t)> put;

  /// Throws InputError.
  void set(Settings& settings, std::string_view word) const {
    put(settings, choose(name == "unlock" ? "way to unlock" : name, word, words));
  }
};

std::span<const ChoiceSetting> choiceSettings();

/// Whether the setting of that name has any effect on this workload.
bool matters(std::string_view name, const Workload& workload);
/// Keeps only the workloads' own settings that the new one's family shares.
void changeWorkload(Settings& settings, const Workload* workload);

Mode modeNamed(std::string_view name);
std::string nameOf(Mode mode);

/// What no single setting can get wrong by itself. Throws InputError.
void checkTogether(const Settings& settings);

/// All that affects a run, under the names that scenario files use.
nlohmann::ordered_json settingsJson(const Settings& settings);

bool sameSettings(const Settings& one, const Settings& other);

/// Changes the settings, and puts what the scenario's author wrote under review if they really
/// differ, which it returns.
bool resettle(Scenario& scenario, const Settings& settings);

}  // namespace locklab
