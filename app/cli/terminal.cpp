#include "terminal.hpp"

#include <unistd.h>

#include <array>
#include <iostream>

namespace locklab::cli {

Terminal::Terminal()
    : colours_(isatty(STDOUT_FILENO) != 0 && secure_getenv("NO_COLOR") == nullptr) {}

std::string Terminal::inked(const std::string& text, Ink ink) const {
  constexpr std::array codes{"", "\033[1m", "\033[2m", "\033[32m", "\033[1;31m"};
  if (!colours_ || ink == Ink::plain) return text;
  return codes.at(static_cast<std::size_t>(ink)) + text + "\033[0m";
}

void Terminal::line(const std::string& text) const {
  std::cout << text << '\n';
}

void Terminal::paragraph(std::string_view text, Ink ink, std::size_t indent) const {
  for (const std::string& filled : wrapped(text, width - std::min(indent, width)))
    line(std::string(indent, ' ') + inked(filled, ink));
}

void Terminal::row(const std::vector<Cell>& cells, const std::vector<std::size_t>& widths) const {
  std::string text;
  for (std::size_t column = 0; column < cells.size(); ++column) {
    const std::size_t length = displayWidth(cells[column].text);
    text += inked(cells[column].text, cells[column].ink);
    text.append(std::max(widths.at(column), length) - length + 2, ' ');
  }
  line(text.erase(text.find_last_not_of(' ') + 1));
}

void Terminal::table(const Table& rows) const {
  const std::vector<std::size_t> widths = columnWidths(rows);
  for (const auto& cells : rows) row(cells, widths);
}

std::vector<std::size_t> columnWidths(const Table& rows) {
  std::vector<std::size_t> widths;
  for (const auto& cells : rows) {
    widths.resize(std::max(widths.size(), cells.size()));
    for (std::size_t column = 0; column < cells.size(); ++column) {
      widths[column] = std::max(widths[column], displayWidth(cells[column].text));
    }
  }
  return widths;
}

}  // namespace locklab::cli
