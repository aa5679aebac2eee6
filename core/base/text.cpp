#include "base/text.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <bit>
#include <charconv>
#include <numeric>
#include <random>

#include "base/errors.hpp"
#include "base/sentences.hpp"

namespace locklab {
namespace {

char lowerLetter(char letter) {
  return letter >= 'A' && letter <= 'Z' ? static_cast<char>(letter - 'A' + 'a') : letter;
}

bool continuesCharacter(char byte) {
  return (static_cast<unsigned char>(byte) & 0xC0U) == 0x80U;
}

/// The bytes of the first character, or 0 if it is a control character or not UTF-8.
std::size_t printableLength(std::string_view text) {
  const auto lead = static_cast<unsigned char>(text.front());
  if (lead < 0x80) return lead >= 0x20 && lead != 0x7F ? 1 : 0;
  const auto length = static_cast<std::size_t>(std::countl_one(lead));
  if (lead < 0xC2 || lead > 0xF4 || length > text.size()) return 0;
  if (!std::ranges::all_of(text.substr(1, length - 1), continuesCharacter)) return 0;
  const auto second = static_cast<unsigned char>(text[1]);
  const bool tooLow =
      ((lead == 0xC2 || lead == 0xE0) && second < 0xA0) || (lead == 0xF0 && second < 0x90);
  const bool tooHigh = (lead == 0xED && second > 0x9F) || (lead == 0xF4 && second > 0x8F);
  return tooLow || tooHigh ? 0 : length;
}

std::size_t editDistance(std::string_view from, std::string_view to) {
  std::vector<std::size_t> row(to.size() + 1);
  std::iota(row.begin(), row.end(), 0);
  for (const char letter : from) {
    std::size_t diagonal = row[0]++;
    for (std::size_t column = 1; column < row.size(); ++column) {
      const std::size_t replaced = diagonal + (letter == to[column - 1] ? 0 : 1);
      diagonal = row[column];
      row[column] = std::min({replaced, row[column] + 1, row[column - 1] + 1});
    }
  }
  return row.back();
}

}  // namespace

std::string lowered(std::string_view text) {
  std::string result(text);
  std::ranges::transform(result, result.begin(), lowerLetter);
  return result;
}

bool sameIgnoringCase(std::string_view left, std::string_view right) {
  return std::ranges::equal(left, right, {}, lowerLetter, lowerLetter);
}

std::string_view trimmed(std::string_view text) {
  constexpr std::string_view spaces = " \t\r\n";
  const std::size_t first = text.find_first_not_of(spaces);
  if (first == std::string_view::npos) return {};
  return text.substr(first, text.find_last_not_of(spaces) - first + 1);
}

std::vector<std::string_view> split(std::string_view text, char separator) {
  std::vector<std::string_view> pieces;
  for (std::size_t end = 0; (end = text.find(separator)) != std::string_view::npos;) {
    pieces.push_back(text.substr(0, end));
    text.remove_prefix(end + 1);
  }
  pieces.push_back(text);
  return pieces;
}

std::string joined(const Names& pieces, std::string_view separator) {
  return fmt::format("{}", fmt::join(pieces, separator));
}

std::optional<std::int64_t> parseInteger(std::string_view text) {
  std::int64_t number = 0;
  const auto [stop, error] = std::from_chars(text.data(), text.data() + text.size(), number);
  if (error != std::errc{} || stop != text.data() + text.size()) return std::nullopt;
  return number;
}

std::string grouped(std::int64_t number) {
  std::string digits = std::to_string(number);
  const std::size_t shortest = number < 0 ? 4 : 3;
  for (std::size_t left = digits.size(); left > shortest; left -= 3)
    digits.insert(left - 3, 1, ',');
  return digits;
}

std::string listed(const Names& items, std::string_view conjunction) {
  if (items.size() < 2) return joined(items, "");
  const std::string others = joinedItems({items.begin(), items.end() - 1});
  return conjunction == "or" ? translated("{} or {}", others, items.back())
                             : translated("{} and {}", others, items.back());
}

std::string printable(std::string_view text) {
  std::string result;
  while (!text.empty()) {
    const std::size_t length = printableLength(text);
    if (length > 0) {
      result += text.substr(0, length);
    } else if (text.front() == '\n' || text.front() == '\t') {
      result += ' ';
    } else {
      result += fmt::format("\\x{:02x}", static_cast<unsigned char>(text.front()));
    }
    text.remove_prefix(std::max<std::size_t>(length, 1));
  }
  return result;
}

std::size_t characterCount(std::string_view text) {
  return text.size() - std::ranges::count_if(text, continuesCharacter);
}

std::string shortened(std::string_view text, std::size_t most) {
  if (characterCount(text) <= most) return std::string(text);
  std::size_t end = 0;
  for (std::size_t kept = 0; continuesCharacter(text[end]) || ++kept < most;) ++end;
  return std::string(text.substr(0, end)) + "…";
}

std::string unknownName(std::string_view what, std::string_view given, const Names& known) {
  const std::string shown = shortened(printable(withoutPassword(given)), 60);
  const std::string typed = lowered(shown);
  const auto distance = [&](const std::string& name) {
    const bool abbreviates = typed.size() > 2 && lowered(name).starts_with(typed);
    return abbreviates ? 1 : editDistance(typed, lowered(name));
  };
  const auto nearest = std::ranges::min_element(known, {}, distance);
  if (nearest != known.end() && distance(*nearest) <= (typed.size() + 1) / 2) {
    return translated("unknown {} '{}'; did you mean '{}'?", translation(what), shown, *nearest);
  }
  return translated("unknown {} '{}'; choose from {}", translation(what), shown,
                    listed(known, "or"));
}

std::size_t choose(std::string_view what, std::string_view given, const Names& known) {
  for (std::size_t index = 0; index < known.size(); ++index) {
    if (sameIgnoringCase(known[index], trimmed(given))) return index;
  }
  throw InputError(unknownName(what, trimmed(given), known));
}

std::string withoutPassword(std::string_view text) {
  constexpr auto none = std::string_view::npos;
  const std::size_t at = text.rfind('@');
  const std::string_view before = text.substr(0, at);
  // A password may hold any sign, a space too, but only a scheme shows where such a one begins.
  const std::size_t scheme = before.find("://");
  const std::size_t start = scheme != none ? scheme + 3 : before.find_last_of(" '\"") + 1;
  if (at == none || (scheme == none && before.find(':', start) == none)) return std::string(text);
  return fmt::format("{}…{}", text.substr(0, start), text.substr(at));
}

std::string randomHex(std::size_t digits) {
  std::random_device entropy;
  std::string text;
  while (text.size() < digits) text += fmt::format("{:08x}", entropy());
  text.resize(digits);
  return text;
}

}  // namespace locklab
