#include "formats/stray_placeholders.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "base/language.hpp"

namespace locklab {
namespace {

constexpr auto none = std::string_view::npos;

/// A script's text, without its comments, as the strings in it and the code around them.
struct LuaParts {
  std::string strings;
  std::string code;
};

LuaParts partsOf(std::string_view lua) {
  LuaParts parts;
  for (std::size_t at = 0; at < lua.size(); ++at) {
    if (lua.substr(at).starts_with("--")) {
      at = std::min(lua.find('\n', at), lua.size()) - 1;
    } else if (const char quote = lua[at]; quote == '\'' || quote == '"') {
      for (++at; at < lua.size() && lua[at] != quote; at += lua[at] == '\\' ? 2 : 1)
        parts.strings += lua[at];
      parts.strings += ' ';
    } else {
      parts.code += lua[at];
    }
  }
  return parts;
}

/// Whether the name stands anywhere but in braces of its own, as that of a variable must.
bool isVariable(std::string_view code, const std::string& name) {
  const auto isPart = [&](std::size_t at) {
    return at < code.size() &&
           (std::isalnum(static_cast<unsigned char>(code[at])) != 0 || code[at] == '_');
  };
  for (std::size_t at = 0; (at = code.find(name, at)) != none; ++at) {
    if (!isPart(at - 1) && !isPart(at + name.size()) && (at == 0 || code[at - 1] != '{'))
      return true;
  }
  return false;
}

std::string adviceFor(const std::string& typed, const Names& keys, const Names& args) {
  for (const auto& [table, items] : {std::pair("KEYS", &keys), std::pair("ARGV", &args)}) {
    const auto found = std::ranges::find(*items, typed);
    if (found == items->end()) continue;
    return translated("the placeholder {} is not filled in inside a script; write {}[{}]", typed,
                      table, found - items->begin() + 1);
  }
  return translated("the placeholder {} is not filled in inside a script; pass it in args", typed);
}

}  // namespace

std::string wideBracesIn(std::string_view text, const Names& placeholders) {
  for (const std::string& name : placeholders) {
    for (const char* pattern : {"｛{}｝", "｛{}}}", "{{{}｝", "【{}】"}) {
      const std::string typed = fmt::format(fmt::runtime(pattern), name);
      if (text.find(typed) != none)
        return translated(
            "{} has full-width braces, so this placeholder is not filled in; write {{{}}}", typed,
            name);
    }
  }
  return {};
}

std::string placeholderInScript(std::string_view lua, const Names& placeholders, const Names& keys,
                                const Names& args) {
  const LuaParts parts = partsOf(lua);
  for (const std::string& name : placeholders) {
    const std::string typed = "{" + name + "}";
    if (parts.strings.find(typed) != none ||
        !wideBracesIn(parts.strings + parts.code, {name}).empty() ||
        (parts.code.find(typed) != none && !isVariable(parts.code, name)))
      return adviceFor(typed, keys, args);
  }
  return {};
}

}  // namespace locklab
