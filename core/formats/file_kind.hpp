#pragma once

#include <filesystem>
#include <vector>

#include "base/text.hpp"

namespace locklab {

enum class FileKind : std::uint8_t { scenario, lock, course, assignment };

/// What TOML text is meant as, by the keys that it has. Throws FileError.
FileKind kindOfFile(std::string_view text, const std::string& fileName);

/// Whether the word is a path, and not the name of something built in.
inline bool isPath(std::string_view nameOrPath) {
  return nameOrPath.find_first_of("/.") != std::string_view::npos;
}

/// What a folder holds, without hidden files, in the order of a file manager: 2 comes before 10.
/// Throws InputError.
std::vector<std::filesystem::path> entriesOf(const std::filesystem::path& folder);

}  // namespace locklab
