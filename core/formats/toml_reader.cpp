#include "formats/toml_reader.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <sstream>

namespace locklab {

std::string prose(std::string_view text) {
  Names lines;
  for (const std::string_view line : split(text, '\n')) {
    if (!trimmed(line).empty()) lines.push_back(printable(trimmed(line)));
  }
  return joined(lines, " ");
}

std::string tomlString(const std::string& text) {
  std::ostringstream out;
  out << toml::value(text);
  return out.str();
}

TomlReader::TomlReader(std::string_view text, std::string fileName)
    : fileName_(std::move(fileName)) {
  // This also bounds how deeply dotted keys can nest, which the parser leaves to the stack.
  constexpr std::size_t longestLine = 20'000;
  for (int number = 1; const std::string_view line : split(text, '\n')) {
    if (line.size() > longestLine) {
      throw FileError(fileName_, number,
                      fmt::format("the line is longer than {} bytes", grouped(longestLine)));
    }
    ++number;
  }
  try {
    root_ = toml::parse(text);
  } catch (const toml::parse_error& error) {
    throw FileError(fileName_, std::max(1, static_cast<int>(error.source().begin.line)),
                    printable(error.description()));
  }
  if (const toml::node* version = root_.get("version")) {
    at(*version, [&] { checkFormatVersion(integer(*version, "version")); });
  }
}

void TomlReader::allowOnly(const toml::table& table, const Names& keys) const {
  for (const auto& [key, value] : table) {
    if (std::ranges::find(keys, key.str()) != keys.end()) continue;
    std::string cause = unknownName("key", key.str(), keys);
    if (&table != &root_ && !value.is_table() && cause.find("did you mean") == std::string::npos) {
      cause += " (settings go above the first [table])";
    }
    throw FileError(fileName_, static_cast<int>(key.source().begin.line), cause);
  }
}

std::string TomlReader::text(const toml::node& node, std::string_view key) const {
  if (!node.is_string()) wrongType(node, key, "text in quotes");
  return node.as_string()->get();
}

std::int64_t TomlReader::integer(const toml::node& node, std::string_view key) const {
  if (!node.is_integer()) wrongType(node, key, "a whole number, without quotes or a decimal point");
  return node.as_integer()->get();
}

double TomlReader::number(const toml::node& node, std::string_view key) const {
  if (node.is_integer()) return static_cast<double>(integer(node, key));
  if (!node.is_floating_point()) wrongType(node, key, "a number, without quotes");
  return node.as_floating_point()->get();
}

const toml::array& TomlReader::list(const toml::node& node, std::string_view key) const {
  if (node.is_table()) refuse(node, fmt::format("write [[{}]], with double brackets", key));
  if (!node.is_array()) wrongType(node, key, "a list");
  return *node.as_array();
}

const toml::table& TomlReader::table(const toml::node& node, std::string_view key) const {
  if (!node.is_table()) wrongType(node, key, "a table");
  return *node.as_table();
}

void TomlReader::wrongType(const toml::node& node, std::string_view key,
                           std::string_view wanted) const {
  refuse(node, fmt::format("{} must be {}", key, wanted));
}

}  // namespace locklab
