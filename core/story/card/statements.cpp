#include "story/card/statements.hpp"

#include "base/language.hpp"

#include <algorithm>
#include <cctype>
#include <utility>

namespace locklab::card {
namespace {

struct Indented {
  std::size_t indent = 0;
  Statement statement;
};

std::ptrdiff_t openParentheses(std::string_view text) {
  return std::ranges::count(text, '(') - std::ranges::count(text, ')');
}

/// The length of its "if (…)", "for (…)" or "else"; 0 if it starts with none.
std::size_t headerLength(std::string_view text) {
  const bool conditional = text.starts_with("if (") || text.starts_with("else if (") ||
                           text.starts_with("for (") || text.starts_with("while (");
  if (!conditional) return text == "else" ? text.size() : 0;
  for (std::size_t end = text.find('(') + 1; end <= text.size(); ++end) {
    if (openParentheses(text.substr(0, end)) == 0) return end;
  }
  return 0;
}

bool isComplete(const Statement& statement) {
  const std::string& text = statement.text;
  if (statement.isComment()) return true;
  if (statement.isScript()) return text.ends_with("};");
  return openParentheses(text) == 0 &&
         (text.ends_with(';') || text.ends_with('{') || headerLength(text) == text.size());
}

std::vector<Indented> joinedLines(const Lines& lines) {
  std::vector<Indented> all;
  for (const Listing::Line& line : lines) {
    std::string_view text = trimmed(line.text);
    const bool goesOn = !all.empty() && all.back().statement.isComment() && text.starts_with("//");
    if (goesOn || (!all.empty() && !isComplete(all.back().statement))) {
      Statement& open = all.back().statement;
      if (goesOn) text = trimmed(text.substr(2));
      if (open.isScript()) open.text += '\n';
      if (!open.isScript() && !open.text.ends_with('(')) open.text += ' ';
      open.text += text;
      open.lastLine = line.site.line;
    } else if (!text.empty() && text != "}") {
      if (text.starts_with("} ")) text.remove_prefix(2);
      all.push_back(
          {line.text.find_first_not_of(' '), {std::string(text), line.site, line.site.line}});
    }
  }
  return all;
}

Statement takeStatement(std::span<const Indented>& rest) {
  const std::size_t indent = rest.front().indent;
  Statement statement = rest.front().statement;
  rest = rest.subspan(1);
  if (!statement.isCode()) return statement;
  const bool braced = statement.text.ends_with(" {");
  if (braced) statement.text.resize(statement.text.size() - 2);
  const std::size_t header = headerLength(statement.text);
  statement.isBlock = braced || header > 0;
  if (header > 0 && header < statement.text.size()) {
    const std::string governed = statement.text.substr(header + 1);
    statement.body.push_back({governed, statement.site, statement.lastLine,
                              governed.find("co_await") != std::string::npos});
    statement.text.resize(header);
  }
  statement.awaits = statement.text.find("co_await") != std::string::npos;
  while (!rest.empty() && rest.front().indent > indent)
    statement.body.push_back(takeStatement(rest));
  return statement;
}

std::string indentation(int depth) {
  std::string spaces;
  spaces.assign(2 * static_cast<std::size_t>(depth), ' ');
  return spaces;
}

/// Whether a word of Lua starts a line, given the line so far.
bool startsLuaLine(std::string_view word, std::string_view line, bool followsNewline) {
  if (line.empty() || openParentheses(line) > 0) return false;
  if (line.ends_with(" then") || line == "else" || line == "end") return true;
  if (word == "if" || word == "else" || word == "end" || word == "return") return true;
  const bool continues = word == "and" || word == "or" || word == "then" ||
                         line.ends_with(" and") || line.ends_with(" or") || line.ends_with('=') ||
                         line.ends_with(',');
  return followsNewline && !continues;
}

std::string nameOfScript(const std::string& text) {
  const std::size_t from = text.find(' ') + 1;
  return text.substr(from, text.find('{') - from);
}

/// Empty for a script that is named by its digest.
std::string_view luaIn(std::string_view text) {
  const std::size_t raw = text.find("R\"(");
  return raw == std::string_view::npos ? "" : text.substr(raw + 3, text.rfind(")\"") - raw - 3);
}

std::string digestLine(const std::string& text) {
  std::string digest = text.substr(text.find(',') + 1);
  std::erase_if(digest, [](unsigned char letter) { return std::isxdigit(letter) == 0; });
  return nameOfScript(text) + " = \"" + digest + "\";";
}

// After their function: within it they would seem to run where they are written.
void printScripts(const Statement& function, Lines& lines) {
  for (const Statement& statement : function.body) {
    printScripts(statement, lines);
    if (!statement.isScript() || luaIn(statement.text).empty()) continue;
    printLua(translated("{}: one atomic step inside Redis", nameOfScript(statement.text)),
             luaIn(statement.text), lines);
  }
}

/// po/update puts the comments of the shown sources in the catalogue.
std::string shownText(const Statement& statement) {
  constexpr std::string_view opening = "// ";
  if (!statement.text.starts_with(opening)) return statement.text;
  return std::string(opening) + translation(statement.text.substr(opening.size()));
}

bool needsBraces(const Statement& statement) {
  return statement.body.size() != 1 || statement.body.front().isBlock ||
         !statement.body.front().isCode() || headerLength(statement.text) == 0;
}

}  // namespace

Statement parseFunction(const Lines& lines) {
  const std::vector<Indented> all = joinedLines(lines);
  std::span<const Indented> rest = all;
  return rest.empty() ? Statement{} : takeStatement(rest);
}

void forEachStatement(Block& block, const std::function<void(Statement&)>& visit) {
  for (Statement& statement : block) {
    visit(statement);
    forEachStatement(statement.body, visit);
  }
}

void forEachBlock(Block& block, const std::function<void(Block&)>& visit) {
  for (Statement& statement : block) forEachBlock(statement.body, visit);
  visit(block);
}

void print(const Block& block, Lines& lines, int depth) {
  const std::string indent = indentation(depth);
  for (const Statement& statement : block) {
    if (statement.isScript()) {
      if (luaIn(statement.text).empty()) lines.push_back({indent + digestLine(statement.text)});
      continue;
    }
    Listing::Line line{indent + shownText(statement)};
    if (statement.awaits) {
      line.site = statement.site;
      line.lastLine = statement.lastLine;
    }
    line.isHeading = statement.text.starts_with("void ") || statement.text.starts_with("boolean ");
    const bool goesOn = statement.text.starts_with("else") || statement.text == "finally";
    if (goesOn && !lines.empty() && lines.back().text == indent + "}") {
      lines.pop_back();
      line.text = indent + "} " + statement.text;
    }
    const bool braced = statement.isBlock && needsBraces(statement);
    if (braced) line.text += " {";
    lines.push_back(std::move(line));
    print(statement.body, lines, depth + 1);
    if (braced) lines.push_back({indent + "}"});
    if (depth == 0) printScripts(statement, lines);
  }
}

void printLua(std::string_view label, std::string_view lua, Lines& lines) {
  int depth = 0;
  lines.push_back({.text = "-- " + std::string(label), .isLua = true});
  std::string line;
  const auto finishLine = [&] {
    if (line == "else" || line == "end") --depth;
    lines.push_back({.text = indentation(depth) + line, .isLua = true});
    if (line == "else" || line.ends_with(" then")) ++depth;
    line.clear();
  };
  for (const std::string_view written : split(lua, '\n')) {
    bool followsNewline = true;
    for (const std::string_view word : split(written, ' ')) {
      if (word.empty()) continue;
      if (startsLuaLine(word, line, std::exchange(followsNewline, false))) finishLine();
      line.append(line.empty() ? "" : " ").append(word);
    }
  }
  finishLine();
}

}  // namespace locklab::card
