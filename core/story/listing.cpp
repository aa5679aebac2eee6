#include "story/listing.hpp"

#include <algorithm>

#include "base/embedded.hpp"
#include "code/workload.hpp"

namespace locklab {
namespace {

bool sameFile(Site left, Site right) {
  if (left.file == nullptr || right.file == nullptr) return left.file == right.file;
  return std::string_view(left.file) == right.file;
}

std::string_view embeddedSource(std::string_view compiledPath) {
  for (const EmbeddedFile& file : embeddedFiles()) {
    // The compiler's path may reach core/ by any road, so only what follows it is compared.
    if (compiledPath.ends_with(file.name.substr(file.name.find('/') + 1))) return file.bytes;
  }
  return {};
}

bool startsFunction(std::string_view line) {
  return line.starts_with("Task<") || line.starts_with("static Task<");
}

bool endsStatement(std::string_view line) {
  line = trimmed(line);
  return line.empty() || line.ends_with(';') || line.ends_with('{') || line.ends_with('}') ||
         line.starts_with("if ");
}

}  // namespace

Listing Listing::ofWorker(const Settings& settings, WorkerId worker) {
  return {settings, worker, true};
}

Listing Listing::ofDifference(const Settings& settings) {
  return {settings, workerAt(0), !settings.workload->family.countsUp};
}

// A coroutine does nothing until it is awaited, so each can be made just to ask where it is from.
Listing::Listing(const Settings& settings, WorkerId worker, bool withWork) {
  Worker model(settings, identityOf(settings, worker, {}));
  const auto program = settings.workload->programFor(model);
  const auto lock = lockNamed(model, lockKeyName);
  const bool usesLock = settings.workload->version.usesLock;
  const auto addParts = [&](const std::vector<Site>& parts) {
    for (const Site part : withWork ? parts : std::vector<Site>{}) addFunction(part);
  };
  addParts(program->outerParts());
  if (usesLock && settings.lock->isBuiltIn()) {
    addFunction(lock->acquire().origin());
    addFunction(lock->attempt().origin());
  } else if (usesLock) {
    addLockFile(settings.lock->fileText);
  }
  addParts(program->innerParts());
  if (!usesLock || !settings.lock->isBuiltIn()) return;
  addFunction(lock->release().origin());
  for (const Site part : lock->otherParts()) addFunction(part);
}

void Listing::addLockFile(const std::string& text) {
  int number = 0;
  bool begun = false;
  for (const std::string_view line : split(text, '\n')) {
    ++number;
    begun = begun || trimmed(line).starts_with("[[") || trimmed(line).starts_with("acquire");
    if (!begun || trimmed(line).empty() || trimmed(line).starts_with('#')) continue;
    lines_.push_back({printable(line.substr(0, line.find('\r'))),
                      {nullptr, number},
                      trimmed(line).starts_with("[[")});
  }
}

void Listing::addFunction(Site within) {
  if (statementAt(within).end > 0 || embeddedSource(within.file).empty()) return;
  const std::vector<std::string_view> source = split(embeddedSource(within.file), '\n');
  auto first = std::min<std::size_t>(within.line, source.size()) - 1;
  while (first > 0 && !startsFunction(trimmed(source[first]))) --first;
  const std::size_t indent = source[first].find_first_not_of(' ');
  for (std::size_t index = first; index < source.size(); ++index) {
    const std::string_view text = source[index].substr(std::min(indent, source[index].size()));
    lines_.push_back(
        {std::string(text), {within.file, static_cast<int>(index) + 1}, index == first});
    if (text == "}") break;
  }
}

Listing::Range Listing::statementAt(Site site) const {
  const auto found = std::ranges::find_if(lines_, [&](const Line& line) {
    return line.site.line == site.line && sameFile(line.site, site);
  });
  if (found == lines_.end()) return {};
  const int index = static_cast<int>(found - lines_.begin());
  const int count = static_cast<int>(lines_.size());
  Range range{index, index + 1};
  if (site.file == nullptr) return range;
  while (range.first > 0 && !endsStatement(lines_[range.first - 1].text)) --range.first;
  while (range.end < count && !endsStatement(lines_[range.end - 1].text)) ++range.end;
  return range;
}

}  // namespace locklab
