#include <unilbrk.h>
#include <uniwidth.h>

#include "base/text.hpp"

namespace locklab {
namespace {

const std::uint8_t* utf8Units(std::string_view text) {
  return reinterpret_cast<const std::uint8_t*>(text.data());
}

std::string_view withoutTrailingSpaces(std::string_view text) {
  return text.substr(0, text.find_last_not_of(' ') + 1);
}

/// Where a line may end, by Unicode's rules. Those would also cut "--wait-ms" and "a/b.toml", which
/// a reader may want to copy, so ASCII breaks at spaces only.
std::vector<std::size_t> possibleLineEnds(std::string_view text) {
  std::vector<char> breaks(text.size());
  u8_possible_linebreaks(utf8Units(text), text.size(), "UTF-8", breaks.data());
  const auto isVisibleAscii = [](char byte) { return byte > ' ' && byte <= '~'; };
  std::vector<std::size_t> ends;
  for (std::size_t at = 1; at < text.size(); ++at) {
    const bool inWord = isVisibleAscii(text[at - 1]) && isVisibleAscii(text[at]);
    if (breaks[at] == UC_BREAK_POSSIBLE && !inWord) ends.push_back(at);
  }
  ends.push_back(text.size());
  return ends;
}

}  // namespace

std::size_t displayWidth(std::string_view text) {
  return static_cast<std::size_t>(u8_width(utf8Units(text), text.size(), "UTF-8"));
}

Names wrapped(std::string_view text, std::size_t width) {
  Names lines;
  if (text.empty()) return lines;
  for (const std::string_view paragraph : split(text, '\n')) {
    const auto piece = [&](std::size_t first, std::size_t end) {
      return withoutTrailingSpaces(paragraph.substr(first, end - first));
    };
    std::size_t start = 0;
    std::size_t fits = 0;
    for (const std::size_t end : possibleLineEnds(paragraph)) {
      if (!piece(start, fits).empty() && displayWidth(piece(start, end)) > width) {
        lines.emplace_back(piece(start, fits));
        start = fits;
      }
      fits = end;
    }
    lines.emplace_back(piece(start, fits));
  }
  return lines;
}

}  // namespace locklab
