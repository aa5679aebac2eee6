#include "story/listing.hpp"

#include <algorithm>

#include "code/workload.hpp"
#include "story/card/java.hpp"

namespace locklab {
namespace {

bool endsStatement(std::string_view line) {
  line = trimmed(line);
  return line.empty() || line.ends_with(';') || line.ends_with('{') || line.ends_with('}') ||
         line.starts_with("if ");
}

card::Lines asWritten(const card::Sources& sources) {
  card::Lines all;
  const auto add = [&](const card::Lines& lines) {
    all.insert(all.end(), lines.begin(), lines.end());
  };
  std::ranges::for_each(sources.outer, add);
  add(sources.caller);
  std::ranges::for_each(sources.inner, add);
  std::ranges::for_each(sources.lock, add);
  add(sources.lockFile);
  return all;
}

}  // namespace

Listing Listing::ofWorker(const Settings& settings, WorkerId worker, Language language) {
  return {settings, worker, true, language};
}

Listing Listing::ofDifference(const Settings& settings, Language language) {
  return {settings, workerAt(0), !settings.workload->family.countsUp, language};
}

Listing::Listing(const Settings& settings, WorkerId worker, bool withWork, Language language)
    : language_(language) {
  const card::Sources sources(settings, worker, withWork);
  lines_ = language == Language::java ? card::inJava(sources, settings) : asWritten(sources);
}

Listing::Range Listing::statementAt(Site site) const {
  const auto found = std::ranges::find_if(lines_, [&](const Line& line) {
    return line.site.line <= site.line && site.line <= std::max(line.site.line, line.lastLine) &&
           card::sameFile(line.site, site);
  });
  if (found == lines_.end() || site.line == 0) return {};
  const int index = static_cast<int>(found - lines_.begin());
  const int count = static_cast<int>(lines_.size());
  Range range{index, index + 1};
  if (site.file == nullptr || language_ == Language::java) return range;
  while (range.first > 0 && !endsStatement(lines_[range.first - 1].text)) --range.first;
  while (range.end < count && !endsStatement(lines_[range.end - 1].text)) ++range.end;
  return range;
}

}  // namespace locklab
