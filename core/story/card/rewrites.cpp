#include "story/card/rewrites.hpp"

#include <algorithm>
#include <regex>

namespace locklab::card {
namespace {

struct WordRule {
  WordRule(const char* from, const char* to) : pattern(from), replacement(to) {}
  std::regex pattern;
  const char* replacement;
};

/// Applied in this order.
const std::vector<WordRule>& wordRules() {
  static const std::vector<WordRule> rules{
      {R"(^(static |virtual )?Task<bool> )", "boolean "},
      {R"(^(static )?Task<\w*> )", "void "},
      {R"( override$|co_await |Worker& me, |Lock& \w+, int& left)", ""},
      {R"(co_return Outcome::(\w+);)", "return; // $1"},
      {"co_return", "return"},
      {"std::to_string", "String.valueOf"},
      {"std::string", "String"},
      {"std::min", "Math.min"},
      {R"(^(Reply|auto|bool|Millis) (\w+) = )", "$2 = "},
      {R"(^Millis (\w+)\{(.*)\};)", "$1 = $2;"},
      {R"(\bbool )", "boolean "},
      {R"(me\.identity\(\)\.token)", "threadName"},
      {R"(me\.startTask\((\w+)\(me, ([^)]*)\).*\))", "startThread(() -> $1($2))"},
      {R"(me\.stopTask)", "stopThread"},
      {R"(\b(me|dog)\.|\bme, |\.number\(\)|\.count\(\)|\.text\b)", ""},
      {R"(\b[A-Z]\w*:: ?(\w+\())", "super.$1"},
      {R"(Millis\(\))", "0"},
      {R"((Millis|parameter)\((\w+)\))", "$2"},
      {R"(thirdOf\((\w+)\))", "$1 / 3"},
      {"starts_with", "startsWith"},
      {R"(\btryRedis\()", "redis("},
      {R"(\btryDb\()", "db("},
      {R"(\brest\()", "sleep("},
      {R"(\bttl\b)", "cacheTtl"},
      {R"(\blease\b)", "ttl"},
      {R"(!(\w+(\(.*\))?)\.isNil\(\))", "$1 != null"},
      {R"(\.isNil\(\))", " == null"},
      {R"(!(redis\("SET",.*\))\.ok\(\))", "$1 != \"OK\""},
      {R"((redis\("SET",.*\)|server\(\w+, "SET",.*\))\.ok\(\))", "$1 == \"OK\""},
      {R"(!(redis\("SETNX",.*\))\.ok\(\))", "$1 != 1"},
      {R"((redis\("SETNX",.*\))\.ok\(\))", "$1 == 1"},
  };
  return rules;
}

std::string negated(const std::string& header) {
  const std::string condition = header.substr(4, header.size() - 5);
  if (const Names sides = groupsIn(condition, "^([^&|]*) >= ([^&|]*)$"); !sides.empty())
    return "if (" + sides[1] + " < " + sides[2] + ")";
  if (condition.find(' ') != std::string::npos) return "if (!(" + condition + "))";
  return "if (" + (condition.starts_with('!') ? condition.substr(1) : "!" + condition) + ")";
}

void dropEmptyBranches(Block& block) {
  for (std::size_t index = block.size(); index-- > 0;) {
    const Statement& branch = block[index];
    if (!branch.body.empty() || (!branch.text.starts_with("if (") && branch.text != "else"))
      continue;
    const bool hasElse = index + 1 < block.size() && block[index + 1].text.starts_with("else");
    if (hasElse && block[index + 1].text != "else") continue;
    if (hasElse) block[index + 1].text = negated(branch.text);
    block.erase(block.begin() + static_cast<std::ptrdiff_t>(index));
  }
}

std::ptrdiff_t usesOf(const std::regex& name, std::span<const Statement> statements) {
  std::ptrdiff_t uses = 0;
  for (const Statement& each : statements) {
    if (!each.isCode()) continue;
    uses += usesOf(name, each.body) +
            std::distance(std::sregex_iterator(each.text.begin(), each.text.end(), name), {});
  }
  return uses;
}

void inlineWithin(Block& block) {
  static const std::regex declaration(R"((?:Reply|bool) (\w+) = (co_await .*);)");
  // Only there is the value taken first and unconditionally, as it was before.
  static const std::regex firstPlace(R"(if \(!?|co_return |auto \w+ = )");
  for (std::size_t index = block.size(); index-- > 0;) {
    std::smatch parts;
    if (!std::regex_match(block[index].text, parts, declaration)) continue;
    const std::regex name("\\b" + parts.str(1) + "\\b");
    const std::string value = parts.str(2);
    const std::ptrdiff_t uses = usesOf(name, std::span(block).subspan(index + 1));
    if (uses == 0) block[index].text = value + ";";
    if (uses != 1 || block[index + 1].awaits) continue;
    Statement& user = block[index + 1];
    if (!std::regex_search(user.text, parts, name) ||
        !std::regex_match(parts.prefix().str(), firstPlace))
      continue;
    user.text = parts.prefix().str() + value + parts.suffix().str();
    user.site = block[index].site;
    user.lastLine = block[index].lastLine;
    user.awaits = true;
    block.erase(block.begin() + static_cast<std::ptrdiff_t>(index));
  }
}

}  // namespace

void dropStatements(Block& block, const std::function<bool(const Statement&)>& unwanted) {
  forEachBlock(block, [&](Block& each) {
    std::erase_if(each, unwanted);
    dropEmptyBranches(each);
  });
}

void dropBookkeeping(Block& block) {
  static const std::regex bookkeeping(
      R"(^((me\.)?note\w*\(|keepOnly\(|deleted\(|(Worker&|Store|Helper) |co_return Outcome::done|)"
      R"(\w+ \w+ = (me\.history\(|me\.settings\(|lockNamed\()))");
  dropStatements(block, [](const Statement& statement) {
    return !statement.isBlock && std::regex_search(statement.text, bookkeeping);
  });
}

void catchToFinally(Block& block) {
  forEachBlock(block, [](Block& each) {
    for (std::size_t index = 0; index + 1 < each.size(); ++index) {
      if (!each[index].text.starts_with("catch (")) continue;
      each[index].text = "finally";
      each[index].body.push_back(each[index + 1]);
      each.erase(each.begin() + static_cast<std::ptrdiff_t>(index) + 1);
    }
  });
}

void inlineVariables(Block& block) {
  forEachBlock(block, inlineWithin);
}

void translateWords(Block& block) {
  forEachStatement(block, [](Statement& statement) {
    if (!statement.isCode()) return;
    for (const WordRule& rule : wordRules())
      statement.text = std::regex_replace(statement.text, rule.pattern, rule.replacement);
  });
}

void replaceInCode(Block& block, const std::string& pattern, const std::string& replacement) {
  const std::regex compiled(pattern);
  forEachStatement(block, [&](Statement& statement) {
    if (statement.isCode())
      statement.text = std::regex_replace(statement.text, compiled, replacement);
  });
}

Names groupsIn(const std::string& text, const std::string& pattern) {
  std::smatch match;
  return std::regex_search(text, match, std::regex(pattern)) ? Names(match.begin(), match.end())
                                                             : Names{};
}

}  // namespace locklab::card
