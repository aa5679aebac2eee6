#include "story/card/java.hpp"

#include <algorithm>

#include "base/language.hpp"
#include "code/store.hpp"
#include "code/workload.hpp"
#include "story/card/rewrites.hpp"

namespace locklab::card {
namespace {

Block parseAll(const std::vector<Lines>& functions) {
  Block block;
  for (const Lines& lines : functions) block.push_back(parseFunction(lines));
  return block;
}

std::string nameOfFunction(const Statement& function) {
  const std::size_t end = function.text.find('(');
  const std::size_t from = function.text.rfind(' ', end) + 1;
  return function.text.substr(from, end - from);
}

int mentions(Block& block, std::string_view words) {
  int count = 0;
  forEachStatement(block, [&](const Statement& statement) {
    if (statement.isCode() && statement.text.find(words) != std::string::npos) ++count;
  });
  return count;
}

/// Puts what `expand` gives in the place of each statement for which it gives anything.
void expandStatements(Block& block, const std::function<Block(const Statement&)>& expand) {
  forEachBlock(block, [&](Block& each) {
    Block expanded;
    for (Statement& statement : each) {
      Block parts = expand(statement);
      if (parts.empty()) parts.push_back(std::move(statement));
      std::ranges::move(parts, std::back_inserter(expanded));
    }
    each = std::move(expanded);
  });
}

Block callerAround(const Lines& caller, const std::string& work) {
  Block body = parseFunction(caller).body;
  catchToFinally(body);
  replaceInCode(body, R"(\bwork\()", work + "(");
  return body;
}

/// Writes the caller out wherever the workload takes the lock.
void expandCaller(Block& code, const Sources& sources, const std::string& work, bool retries) {
  expandStatements(code, [&](const Statement& statement) -> Block {
    if (statement.text.find("co_await locked") == std::string::npos) return {};
    const Names call =
        groupsIn(statement.text, R"(^(bool )?(?:(\w+) = )?co_await locked(IfFree)?\(([^,]*).*\);)");
    if (call.empty()) return {};
    Block block = callerAround(sources.caller, work);
    if (!call[2].empty()) {
      replaceInCode(block, "^bool won", call[1] + call[2]);
      replaceInCode(block, R"(\(won\))", "(" + call[2] + ")");
      // Code after the caller reads it, so it must keep its name.
      replaceInCode(block, "^bool ", "");
    }
    if (!call[3].empty() && retries) block.insert(block.begin(), {"attempts = 1;"});
    if (call[4] != "oneLock") block.insert(block.begin(), {"key = " + call[4] + ";"});
    return block;
  });
}

void expandNestedCaller(Block& code, const Sources& sources) {
  std::string job;
  dropStatements(code, [&](const Statement& statement) {
    if (!statement.text.starts_with("auto job = ")) return false;
    job = nameOfFunction(statement);
    return true;
  });
  expandStatements(code, [&](const Statement& statement) {
    const bool nests = statement.text.find("nestedUnder(") != std::string::npos;
    return nests ? callerAround(sources.nestedCaller, job) : Block{};
  });
}

/// A function that is called once and never returns early reads better in the place of its call.
void inlineFunction(Block& code, const std::string& name) {
  const auto function = std::ranges::find_if(code, [&](const Statement& each) {
    return each.text.starts_with("Task<") && nameOfFunction(each) == name;
  });
  const std::string call = "co_await " + name + "();";
  if (function == code.end() || mentions(function->body, "co_return") > 0 ||
      mentions(code, call) != 1)
    return;
  const Block body = function->body;
  code.erase(function);
  expandStatements(code, [&](const Statement& each) { return each.text == call ? body : Block{}; });
}

/// A function that only hands on to another has no coroutine, and so is not listed.
void callPastForwarders(Block& code) {
  Names listed;
  for (const Statement& function : code) listed.push_back(nameOfFunction(function));
  std::map<std::string, std::string> targets;
  for (const Statement& function : code) {
    const std::vector<std::string_view> source = split(embeddedSource(function.site), '\n');
    for (std::size_t index = 1; index < source.size(); ++index) {
      if (!trimmed(source[index - 1]).starts_with("Task<") ||
          !trimmed(source[index]).starts_with("return "))
        continue;
      targets.emplace(nameOfFunction({std::string(source[index - 1])}),
                      nameOfFunction({std::string(source[index])}));
    }
  }
  for (const auto& [name, target] : targets) {
    if (std::ranges::count(listed, name) == 0)
      replaceInCode(code, "co_await " + name + R"(\()", "co_await " + target + "(");
  }
}

/// Shows the store's commands, and leaves out what cannot happen under these settings.
void specializeCounter(Block& code, const Settings& settings) {
  if (settings.increments == 1) {
    expandStatements(code, [](const Statement& each) {
      return each.text.starts_with("for (; left") ? each.body : Block{};
    });
  }
  if (settings.lock->traits.fences) {
    replaceInCode(code, R"(db\.read\(\))", "db.read(fence)");
    replaceInCode(code, R"(db\.write\()", "db.write(fence, ");
    return;
  }
  dropStatements(code,
                 [](const Statement& each) { return each.text == "co_return Outcome::refused;"; });
  replaceInCode(code, R"(db\.read\(\))", R"(db("GET", "counter"))");
  replaceInCode(code, R"(db\.write\()", R"(db("SET", "counter", )");
}

Block workloadCode(const Sources& sources, const Settings& settings, bool retries) {
  Block code = parseAll(sources.outer);
  const Block inner = parseAll(sources.inner);
  code.insert(code.end(), inner.begin(), inner.end());
  callPastForwarders(code);
  dropBookkeeping(code);
  if (settings.workload->family.countsUp) specializeCounter(code, settings);
  inlineVariables(code);
  if (sources.caller.empty() || inner.empty()) return code;
  if (sources.outer.empty()) code.insert(code.begin(), {"co_await locked(oneLock);"});
  expandCaller(code, sources, nameOfFunction(inner.front()), retries);
  expandNestedCaller(code, sources);
  dropBookkeeping(code);
  inlineVariables(code);
  // The counter's functions are all its work; other workloads list their helpers here too.
  const std::size_t ofWork = sources.outer.empty() ? inner.size() : 1;
  for (const Statement& function : std::span(inner).first(ofWork))
    inlineFunction(code, nameOfFunction(function));
  return code;
}

Block lockCode(const Sources& sources) {
  Block code = parseAll(sources.lock);
  Names names;
  for (Statement& function : code) {
    const std::string name = nameOfFunction(function);
    if (std::ranges::count(names, name) > 0)
      function.text.insert(function.text.find(name), "super.");
    names.push_back(name);
  }
  // A lock that tries only once acquires by its one attempt.
  if (std::ranges::count(names, "acquire") == 0) replaceInCode(code, R"(\battempt\()", "acquire(");
  dropBookkeeping(code);
  inlineVariables(code);
  return code;
}

}  // namespace

Lines inJava(const Sources& sources, const Settings& settings) {
  Block lock = lockCode(sources);
  Block code =
      workloadCode(sources, settings, !sources.lockFile.empty() || mentions(lock, "attempts") > 0);
  const bool fenced = mentions(code, "db.write(fence") > 0;
  std::ranges::move(lock, std::back_inserter(code));
  translateWords(code);
  Lines lines;
  print(code, lines);
  lines.insert(lines.end(), sources.lockFile.begin(), sources.lockFile.end());
  if (fenced) {
    printLua(
        translated(
            "db.read: one atomic step in the store. KEYS[2] is the highest fence that it has seen"),
        Store::fencedRead, lines);
    printLua(translated("db.write: one atomic step. It refuses a lower fence"), Store::fencedWrite,
             lines);
  }
  return lines;
}

}  // namespace locklab::card
