#pragma once

#include <nlohmann/json_fwd.hpp>

#include "step/scenario.hpp"

// The settings by name. Flags, scenario files, traces and the window's form all come from here.
namespace locklab {

struct NumberSetting {
  enum class Use : std::uint8_t { always, randomFaults, faultBudget };

  std::string_view name;
  std::string_view meaning;
  double least;
  double most;
  bool whole;
  Use use;
  double (*get)(const Scenario&);
  void (*put)(Scenario&, double);

  /// Throws InputError for a value out of range.
  void set(Scenario& scenario, double value) const;
  void setFromText(Scenario& scenario, std::string_view text) const;
};

std::span<const NumberSetting> numberSettings();

Mode modeNamed(std::string_view name);
std::string nameOf(Mode mode);

/// What no single setting can get wrong by itself. Throws InputError.
void checkTogether(const Settings& settings);

/// All that affects a run, under the names that scenario files use.
nlohmann::ordered_json settingsJson(const Settings& settings);

bool sameSettings(const Settings& one, const Settings& other);

/// Changes the settings, and drops what the scenario's author wrote if they really differ, which
/// it returns.
bool resettle(Scenario& scenario, const Settings& settings);

}  // namespace locklab
