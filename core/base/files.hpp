#pragma once

#include <filesystem>
#include <string>
#include <string_view>

namespace locklab {

constexpr std::size_t mebibyte = std::size_t{1} << 20U;

/// Throws InputError if the file cannot be read or is longer than `mostBytes`.
std::string readFile(const std::filesystem::path& path, std::size_t mostBytes);

/// Replaces the file whole or leaves it as it was. Throws InputError.
void writeFile(const std::filesystem::path& path, std::string_view bytes);

}  // namespace locklab
