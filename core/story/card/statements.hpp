#pragma once

#include <functional>

#include "story/card/sources.hpp"

namespace locklab::card {

/// A statement on one line, with the statements that it governs.
struct Statement {
  std::string text;  ///< Without its braces.
  Site site;
  int lastLine = 0;
  bool awaits = false;  ///< A worker can stand here.
  bool isBlock = false;
  std::vector<Statement> body;

  bool isComment() const { return text.starts_with("//"); }
  bool isScript() const { return text.starts_with("Script "); }
  bool isCode() const { return !isComment() && !isScript(); }
};
using Block = std::vector<Statement>;

/// Reads a function by its indentation, which clang-format keeps true.
Statement parseFunction(const Lines& lines);

/// Each statement before those within it.
void forEachStatement(Block& block, const std::function<void(Statement&)>& visit);
/// Each block after those within it.
void forEachBlock(Block& block, const std::function<void(Block&)>& visit);

/// Lays a function, or plain statements, out as lines.
void print(const Block& block, Lines& lines, int depth = 0);
/// A script under its label, with one statement to a line.
void printLua(std::string_view label, std::string_view lua, Lines& lines);

}  // namespace locklab::card
