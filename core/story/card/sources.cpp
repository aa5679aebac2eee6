#include "story/card/sources.hpp"

#include <algorithm>

#include "base/embedded.hpp"
#include "code/workload.hpp"

namespace locklab::card {
namespace {

bool startsFunction(std::string_view line) {
  return line.starts_with("Task<") || line.starts_with("static Task<") ||
         line.starts_with("virtual Task<");
}

Lines functionAround(Site within) {
  if (embeddedSource(within).empty()) return {};
  const std::vector<std::string_view> source = split(embeddedSource(within), '\n');
  auto first = std::min<std::size_t>(within.line, source.size()) - 1;
  while (first > 0 && !startsFunction(trimmed(source[first]))) --first;
  const std::size_t indent = source[first].find_first_not_of(' ');
  Lines lines;
  for (std::size_t index = first; index < source.size(); ++index) {
    const std::string_view text = source[index].substr(std::min(indent, source[index].size()));
    lines.push_back(
        {std::string(text), {within.file, static_cast<int>(index) + 1}, index == first});
    if (text == "}") break;
  }
  return lines;
}

Lines stepsOfLockFile(const std::string& text) {
  Lines lines;
  int number = 0;
  bool begun = false;
  for (const std::string_view line : split(text, '\n')) {
    ++number;
    begun = begun || trimmed(line).starts_with("[[") || trimmed(line).starts_with("acquire");
    if (!begun || trimmed(line).empty() || trimmed(line).starts_with('#')) continue;
    lines.push_back({printable(line.substr(0, line.find('\r'))),
                     {nullptr, number},
                     trimmed(line).starts_with("[[")});
  }
  return lines;
}

}  // namespace

bool sameFile(Site left, Site right) {
  if (left.file == nullptr || right.file == nullptr) return left.file == right.file;
  return std::string_view(left.file) == right.file;
}

std::string_view embeddedSource(Site site) {
  const std::string_view compiledPath = site.file != nullptr ? site.file : "";
  for (const EmbeddedFile& file : embeddedFiles()) {
    // The compiler's path may reach core/ by any road, so only what follows it is compared.
    if (compiledPath.ends_with(file.name.substr(file.name.find('/') + 1))) return file.bytes;
  }
  return {};
}

// A coroutine does nothing until it is awaited, so each can be made just to ask where it is from.
Sources::Sources(const Settings& settings, WorkerId worker, bool withWork) {
  Worker model(settings, identityOf(settings, worker, {}));
  const auto program = settings.workload->programFor(model);
  const auto code = lockNamed(model, lockKeyName);
  const WorkloadVersion& version = settings.workload->version;
  std::vector<Site> seen;
  const auto add = [&](std::vector<Lines>& group, const std::vector<Site>& parts) {
    for (const Site part : parts) {
      Lines lines = functionAround(part);
      const auto isSame = [&](Site other) {
        return other.line == lines.front().site.line && sameFile(other, part);
      };
      if (lines.empty() || std::ranges::any_of(seen, isSame)) continue;
      seen.push_back(lines.front().site);
      group.push_back(std::move(lines));
    }
  };
  if (withWork) {
    add(outer, program->outerParts());
    add(inner, program->innerParts());
  }
  if (!version.usesLock) return;
  if (withWork) {
    const Afterwards afterwards = version.keepsLock ? Afterwards::keep : Afterwards::release;
    caller = functionAround(callerOrigin(*code, afterwards, Depth::outermost));
    nestedCaller = functionAround(callerOrigin(*code, Afterwards::release, Depth::nested));
  }
  if (!settings.lock->isBuiltIn()) {
    lockFile = stepsOfLockFile(settings.lock->fileText);
    return;
  }
  add(lock, {code->acquire().origin(), code->attempt().origin(), code->release().origin()});
  add(lock, code->otherParts());
}

}  // namespace locklab::card
