#include "step_page/marked_code.hpp"

#include "common/widgets.hpp"

namespace locklab::ui {

void MarkedCode::add(const Listing& listing, std::span<const WorkerId> workers,
                     const Moment& moment, const Look& look) {
  const auto offset = static_cast<int>(lines.size());
  for (const Listing::Line& line : listing.lines())
    lines.push_back({qt(line.text), line.isHeading, {}, line.isLua});
  for (const WorkerId worker : workers) {
    const WorkerView& view = moment.scene[worker];
    if (view.activity() == Activity::absent) continue;
    const Listing::Range range = listing.statementAt(moment.markedSite(worker));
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
