#include "program/scripts.hpp"

#include <absl/strings/ascii.h>

#include <algorithm>

namespace locklab {
namespace {

bool hasScript(const Command& command) {
  return command.runsScript() && command.words().size() > 1;
}

}  // namespace

Names verbsOf(const Command& command) {
  if (!hasScript(command)) return {std::string(command.verb())};
  const std::string lua(command.words()[1]);
  Names verbs;
  for (std::size_t at = 0; (at = lua.find("call(", at)) != std::string::npos; ++at) {
    const std::size_t start = lua.find_first_not_of("(\"' \n", lua.find('(', at));
    if (start == std::string::npos) break;
    std::string verb =
        absl::AsciiStrToUpper(lua.substr(start, lua.find_first_of("\"',) ", start) - start));
    if (std::ranges::count(verbs, verb) == 0) verbs.push_back(std::move(verb));
  }
  return verbs;
}

std::string scriptNameOf(const Command& command) {
  constexpr std::size_t widest = 24;
  constexpr std::string_view comment = "-- ";
  if (!hasScript(command)) return {};
  const std::string_view first = trimmed(split(trimmed(command.words()[1]), '\n').front());
  if (first.starts_with(comment) && first.size() < widest)
    return printable(first.substr(comment.size()));
  return shortened(printable(joined(verbsOf(command), ", ")), widest);
}

}  // namespace locklab
