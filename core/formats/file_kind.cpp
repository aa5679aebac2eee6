#include "formats/file_kind.hpp"

#include <algorithm>
#include <cstring>

#include "base/language.hpp"
#include "formats/toml_reader.hpp"

namespace locklab {

FileKind kindOfFile(std::string_view text, const std::string& fileName) {
  const TomlReader file(text, fileName);
  const toml::table& root = file.root();
  if (root.contains("acquire")) return FileKind::lock;
  if (root.contains("lessons")) return FileKind::course;
  const bool isAssignment =
      root.contains("check") || root.contains("start") || root.contains("start-text");
  return isAssignment ? FileKind::assignment : FileKind::scenario;
}

std::vector<std::filesystem::path> entriesOf(const std::filesystem::path& folder) {
  std::vector<std::filesystem::path> entries;
  try {
    for (const auto& entry : std::filesystem::directory_iterator(folder)) {
      if (!entry.path().filename().string().starts_with('.')) entries.push_back(entry.path());
    }
  } catch (const std::filesystem::filesystem_error& error) {
    throw InputError(translated("cannot read {}: {}", folder.string(), error.code().message()));
  }
  std::ranges::sort(entries, [](const auto& one, const auto& other) {
    return strverscmp(one.c_str(), other.c_str()) < 0;
  });
  return entries;
}

}  // namespace locklab
