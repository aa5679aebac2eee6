#include "redis/command.hpp"

#include "base/errors.hpp"
#include "redis/hiredis.hpp"

namespace locklab {
namespace {

std::string_view takeWireLine(std::string_view& wire) {
  const std::string_view line = wire.substr(0, wire.find('\r'));
  wire.remove_prefix(line.size() + 2);
  return line;
}

std::string_view takeWireWord(std::string_view& wire) {
  const std::int64_t length = parseInteger(takeWireLine(wire).substr(1)).value_or(0);
  const std::string_view word = wire.substr(0, length);
  wire.remove_prefix(word.size() + 2);
  return word;
}

std::string asTyped(const std::vector<std::string_view>& words) {
  Names shown;
  for (const std::string_view word : words) {
    const bool bare = !word.empty() && word.find_first_of(" \n\t\"'") == std::string_view::npos;
    std::string text = bare ? "" : "\"";
    for (const char letter : printable(word)) {
      if (letter == '"') text += '\\';
      if (letter != ' ' || !text.ends_with(' ') || word.find('\n') == std::string_view::npos) {
        text += letter;  // The indentation of a script folds into one space.
      }
    }
    shown.push_back(bare ? text : text + '"');
  }
  return joined(shown, " ");
}

}  // namespace

Command Command::fromWords(const Names& words) {
  Command command;
  command.begin(words.size());
  for (const std::string& word : words) command.add(word);
  return command;
}

void Command::begin(std::size_t wordCount) {
  wire_.reserve(22 * wordCount);
  wire_.append("*").append(std::to_string(wordCount)).append("\r\n");
}

void Command::add(std::string_view word) {
  wire_.append("$").append(std::to_string(word.size())).append("\r\n").append(word).append("\r\n");
}

std::vector<std::string_view> Command::words() const {
  std::vector<std::string_view> result;
  std::string_view rest = wire_;
  if (!rest.empty()) takeWireLine(rest);
  while (!rest.empty()) result.push_back(takeWireWord(rest));
  return result;
}

std::string_view Command::verb() const {
  std::string_view rest = wire_;
  if (!rest.empty()) takeWireLine(rest);
  return rest.empty() ? rest : takeWireWord(rest);
}

std::optional<Millis> Command::waitTimeout() const {
  if (!is("WAIT") || words().size() != 3) return std::nullopt;
  return Millis{std::max<std::int64_t>(0, parseInteger(words().back()).value_or(0))};
}

std::string Command::text() const {
  return asTyped(words());
}

std::string Command::brief() const {
  std::vector<std::string_view> shown = words();
  if (runsScript() && shown.size() > 1) shown[1] = "…";
  return asTyped(shown);
}

Names splitCommandLine(const std::string& line) {
  if (line.find('\0') != std::string::npos)
    throw InputError(translated("the command holds a NUL byte"));
  int count = 0;
  sds* pieces = sdssplitargs(line.c_str(), &count);
  if (pieces == nullptr) {
    throw InputError(translated("a quote in the command is not closed, or no space follows it"));
  }
  Names words;
  for (int index = 0; index < count; ++index) {
    words.emplace_back(pieces[index], sdslen(pieces[index]));
  }
  sdsfreesplitres(pieces, count);
  return words;
}

}  // namespace locklab
