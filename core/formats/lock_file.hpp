#pragma once

#include <filesystem>

#include "catalog/catalog.hpp"

namespace locklab {

/// Throws FileError.
LockKindPtr parseLockFile(std::string_view text, const std::string& fileName);

/// Whether TOML text is meant as a lock file and not as a scenario. Throws FileError.
bool isLockFile(std::string_view text, const std::string& fileName);

/// A built-in lock's name, or the path of a lock file from `folder`. Throws InputError.
LockKindPtr findLock(std::string_view nameOrPath, const std::filesystem::path& folder = {});

/// The lock files that come with the program; the first is the one to start from.
std::vector<LockKindPtr> exampleLocks();

}  // namespace locklab
