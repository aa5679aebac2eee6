#include "step_page/marked_code.hpp"

#include "common/widgets.hpp"

namespace locklab::ui {
namespace {

// The mark is on what the worker will do next, but a command that has just broken something keeps
// it.
Site markedSite(WorkerId worker, const Moment& moment) {
  Site site = moment.scene[worker].front().site;
  for (std::size_t index = moment.firstEvent; moment.brokenBy(worker) && index < moment.endEvent;
       ++index) {
    if (moment.run->events[index].isAction()) site = moment.run->events[index].site;
  }
  return site;
}

}  // namespace

void MarkedCode::add(const Listing& listing, std::span<const WorkerId> workers,
                     const Moment& moment, const Look& look) {
  const auto offset = static_cast<int>(lines.size());
  for (const Listing::Line& line : listing.lines())
    lines.push_back({qt(line.text), line.isHeading, {}, line.isLua});
  for (const WorkerId worker : workers) {
    const WorkerView& view = moment.scene[worker];
    if (view.activity() == Activity::absent) continue;
    const Listing::Range range = listing.statementAt(markedSite(worker, moment));
    const bool moved = worker == moment.mover();
    if (range.end == 0 || (view.ended() && !moved && workers.size() > 1)) continue;
    const QColor usual = view.ended() ? look.colors().faint : look.colorOf(worker);
    for (int line = offset + range.first; line < offset + range.end; ++line) {
      if (moved || !lines[line].mark.isValid())
        lines[line].mark = moment.brokenBy(worker) ? look.colors().bad : usual;
    }
    lines[offset + range.first].workers.push_back(worker);
    if (moved) focus = offset + range.first;
  }
}

}  // namespace locklab::ui
