#pragma once

#include <algorithm>

#include "base/text.hpp"

namespace locklab {

/// A quoted cell. Text that a spreadsheet would run as a formula, or turn into a number or a date,
/// gets an apostrophe before it.
inline std::string csvTextCell(std::string_view text) {
  const std::string_view start = trimmed(text);
  if (start.empty()) return {};
  constexpr std::array signs{"=", "+", "-", "@", "＝", "＋", "－", "＠"};
  const bool isFormula =
      std::ranges::any_of(signs, [&](const char* sign) { return start.starts_with(sign); });
  const bool isNumber = start.find_first_not_of("0123456789 .,:/+-%eE") == std::string_view::npos;
  std::string cell = isFormula || isNumber ? "\"'" : "\"";
  for (const char letter : text) cell.append(letter == '"' ? 2 : 1, letter);
  return cell + '"';
}

}  // namespace locklab
