#pragma once

#include "formats/toml_reader.hpp"
#include "step/scenario.hpp"

// The parts of a scenario file that other files have too. All throw InputError.
namespace locklab {

/// The keys that `readSettings` reads.
Names settingKeys();
/// Lays what the table says, but for a lock, over the scenario's settings and budget.
void readSettings(const TomlReader& file, const toml::table& table, Scenario& scenario);
/// The lock that `key` names, or whose text is under `key`-text. Null if there is neither.
std::shared_ptr<const LockKind> readLock(const TomlReader& file, const std::string& key,
                                         const std::filesystem::path& folder);
std::vector<Directive> readSchedule(const TomlReader& file, const toml::table& table, int workers);
InvariantSet readInvariants(const TomlReader& file, const toml::node& list, std::string_view key,
                            const Settings& settings);

}  // namespace locklab
