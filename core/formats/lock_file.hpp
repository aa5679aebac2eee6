#pragma once

#include <filesystem>

#include "catalog/catalog.hpp"

namespace locklab {

/// Throws FileError.
LockKindPtr parseLockFile(std::string_view text, const std::string& fileName);

/// The same lock as a lock file's text. None for a lock that the format cannot express.
std::optional<std::string> lockFileOf(const LockKind& lock);

enum class LockPart : std::uint8_t { acquire, release };
/// Of two locks that are lock files.
bool haveSameSteps(const LockKind& one, const LockKind& other, LockPart part);

/// A built-in lock's name, or the path of a lock file from `folder`. Throws InputError.
LockKindPtr findLock(std::string_view nameOrPath, const std::filesystem::path& folder = {});

/// The lock files that come with the program; the first is the one to start from.
std::vector<LockKindPtr> exampleLocks();

}  // namespace locklab
