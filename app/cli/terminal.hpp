#pragma once

#include <vector>

#include "base/text.hpp"

namespace locklab::cli {

enum class Ink : std::uint8_t { plain, strong, faint, good, bad };

struct Cell {
  std::string text;
  Ink ink = Ink::plain;
};
using Table = std::vector<std::vector<Cell>>;

/// Standard output, in colour where it is a terminal and NO_COLOR is not set.
class Terminal {
 public:
  static constexpr std::size_t width = 100;

  Terminal();

  void line(const std::string& text = {}) const;
  /// Wrapped at the width, with each line indented.
  void paragraph(std::string_view text, Ink ink = Ink::plain, std::size_t indent = 0) const;
  void row(const std::vector<Cell>& cells, const std::vector<std::size_t>& widths) const;
  void table(const Table& rows) const;

 private:
  std::string inked(const std::string& text, Ink ink) const;

  bool colours_;
};

std::vector<std::size_t> columnWidths(const Table& rows);

}  // namespace locklab::cli
