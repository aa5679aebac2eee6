#include "formats/toml_reader.hpp"

#include <algorithm>
#include <sstream>

#include "base/language.hpp"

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
                      translated("the line is longer than {} bytes", grouped(longestLine)));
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
    // Only where no key is near does the complaint list them all.
    const bool noneIsNear = std::ranges::all_of(
        keys, [&](const std::string& known) { return cause.find(known) != std::string::npos; });
    if (&table != &root_ && !value.is_table() && noneIsNear)
      cause = translated("{} (settings go above the first [table])", cause);
    throw FileError(fileName_, static_cast<int>(key.source().begin.line), cause);
  }
}

std::string TomlReader::text(const toml::node& node, std::string_view key) const {
  if (!node.is_string()) refuse(node, translated("{} must be text in quotes", key));
  return node.as_string()->get();
}

std::int64_t TomlReader::integer(const toml::node& node, std::string_view key) const {
  if (!node.is_integer())
    refuse(node, translated("{} must be a whole number, without quotes or a decimal point", key));
  return node.as_integer()->get();
}

bool TomlReader::truth(const toml::node& node, std::string_view key) const {
  if (!node.is_boolean()) refuse(node, translated("{} must be true or false, without quotes", key));
  return node.as_boolean()->get();
}

double TomlReader::number(const toml::node& node, std::string_view key) const {
  if (node.is_integer()) return static_cast<double>(integer(node, key));
  if (!node.is_floating_point())
    refuse(node, translated("{} must be a number, without quotes", key));
  return node.as_floating_point()->get();
}

const toml::array& TomlReader::list(const toml::node& node, std::string_view key) const {
  if (node.is_table()) refuse(node, translated("write [[{}]], with double brackets", key));
  if (!node.is_array()) refuse(node, translated("{} must be a list", key));
  return *node.as_array();
}

const toml::table& TomlReader::table(const toml::node& node, std::string_view key) const {
  if (!node.is_table()) refuse(node, translated("{} must be a table", key));
  return *node.as_table();
}

}  // namespace locklab
