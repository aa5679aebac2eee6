#pragma once

#include <optional>
#include <span>
#include <string_view>

namespace locklab {

/// A file of the source tree that was compiled into the program.
struct EmbeddedFile {
  std::string_view name;  ///< Its path from the project's root.
  std::string_view bytes;
};

std::span<const EmbeddedFile> embeddedFiles();

inline std::optional<std::string_view> findEmbedded(std::string_view name) {
  for (const EmbeddedFile& file : embeddedFiles()) {
    if (file.name == name) return file.bytes;
  }
  return std::nullopt;
}

}  // namespace locklab
