#pragma once

#include <toml++/toml.h>

#include "base/errors.hpp"
#include "base/text.hpp"
#include "formats/version.hpp"

namespace locklab {

/// Wrapped lines become one paragraph.
std::string prose(std::string_view text);
/// In quotes, as a TOML file needs it.
std::string tomlString(const std::string& text);

/// Reads a TOML file so that every complaint is a FileError at the right line.
class TomlReader {
 public:
  /// Refuses a `version` that this program does not know.
  TomlReader(std::string_view text, std::string fileName);

  const toml::table& root() const { return root_; }
  const std::string& fileName() const { return fileName_; }
  static int lineOf(const toml::node& node) { return static_cast<int>(node.source().begin.line); }

  void allowOnly(const toml::table& table, const Names& keys) const;

  // Each takes the node's key, to name it in the complaint about a wrong type.
  std::string text(const toml::node& node, std::string_view key) const;
  std::int64_t integer(const toml::node& node, std::string_view key) const;
  bool truth(const toml::node& node, std::string_view key) const;
  double number(const toml::node& node, std::string_view key) const;
  const toml::array& list(const toml::node& node, std::string_view key) const;
  const toml::table& table(const toml::node& node, std::string_view key) const;

  [[noreturn]] void refuse(const toml::node& node, const std::string& cause) const {
    throw FileError(fileName_, lineOf(node), cause);
  }

  /// Gives a line to the InputError that `read` may throw.
  template <class Read>
  auto at(const toml::node& node, const Read& read) const {
    try {
      return read();
    } catch (const FileError&) {
      throw;
    } catch (const InputError& error) {
      refuse(node, error.what());
    }
  }

  /// Calls `read` with the key's text, if the table has the key.
  template <class Read>
  void withText(const toml::table& table, std::string_view key, const Read& read) const {
    if (const toml::node* node = table.get(key)) at(*node, [&] { read(text(*node, key)); });
  }

 private:
  std::string fileName_;
  toml::table root_;
};

}  // namespace locklab
