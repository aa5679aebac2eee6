#include "export/marked_listing.hpp"

#include "export/markup.hpp"
#include "export/page.hpp"

namespace locklab {
namespace {

/// The line takes the colour of the worker that has just moved, or else of the first that is there.
std::string markFor(const std::vector<WorkerId>& workers, const Moment& moment) {
  const bool moved = std::ranges::count(workers, moment.mover()) > 0;
  const WorkerId foremost = moved ? moment.mover() : workers.front();
  std::string letters;
  for (const WorkerId worker : workers) letters += textIn("b", nameOf(worker), classOf(worker));
  return element("span", letters,
                 fmt::format("mark {}{}", moment.brokenBy(foremost) ? "broke" : classOf(foremost),
                             moved ? " moved" : ""));
}

}  // namespace

MarkedListing::MarkedListing(const Settings& settings, int mostWorkers)
    : groups_(section::sharedCode(settings, mostWorkers)) {
  for (const section::SharedCode& group : groups_)
    marks_.emplace_back(group.listing.lines().size());
}

void MarkedListing::show(int frame, const Moment& moment) {
  for (std::size_t group = 0; group < groups_.size(); ++group) {
    std::map<int, std::vector<WorkerId>> onLine;
    for (const WorkerId worker : groups_[group].workers) {
      const WorkerView& view = moment.scene[worker];
      if (view.activity() == Activity::absent || (view.ended() && worker != moment.mover()))
        continue;
      const Listing::Range range = groups_[group].listing.statementAt(moment.markedSite(worker));
      for (int line = range.first; line < range.end; ++line) onLine[line].push_back(worker);
    }
    for (const auto& [line, workers] : onLine)
      marks_[group][line].show(frame, markFor(workers, moment));
  }
}

std::string MarkedListing::markup() const {
  std::string html;
  for (std::size_t group = 0; group < groups_.size(); ++group) {
    html += section::codeHeading(groups_[group], groups_.size());
    for (std::size_t index = 0; const Listing::Line& line : groups_[group].listing.lines()) {
      const std::string_view kind = line.isLua ? "line lua" : "line";
      html += element("div", marks_[group][index++].markup("span") + textIn("code", line.text),
                      line.isHeading ? "line heading" : kind);
    }
  }
  return html;
}

}  // namespace locklab
