#include "lanes.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <set>
#include <utility>

#include "base/language.hpp"
#include "story/wording.hpp"

namespace locklab::cli {
namespace {

constexpr std::size_t mostLanes = 4;

class LanePrinter {
 public:
  LanePrinter(const Terminal& out, const Run& run, const Scenario* narrator)
      : out_(&out), run_(&run), narrator_(narrator) {
    std::set<WorkerId> active;
    for (const WorkerId worker : run.scene.workerIds()) {
      if (run.scene[worker].activity() != Activity::absent) active.insert(worker);
    }
    if (active.size() <= mostLanes) lanes_.assign(active.begin(), active.end());
  }

  void print(const std::set<std::size_t>& shown) const {
    Table rows{heading()};
    for (const std::size_t index : shown) {
      if (auto cells = cellsOf(index); !cells.empty()) rows.push_back(std::move(cells));
    }
    std::vector<std::size_t> widths = columnWidths(rows);
    // A long command may run on into the next lane, which is empty on its line.
    for (std::size_t lane = 2; lane < widths.size(); ++lane) {
      widths[lane] = std::min(widths[lane], (Terminal::width - 10) / (lanes_.size() + 1));
    }
    out_->row(rows.front(), widths);
    std::size_t expected = 0;
    for (const std::size_t index : shown) {
      printGap(index - std::exchange(expected, index + 1));
      if (const auto cells = cellsOf(index); !cells.empty()) out_->row(cells, widths);
      printRemarks(index, widths[0] + 2);
    }
    printGap(run_->events.size() - expected);
  }

 private:
  std::vector<Cell> heading() const {
    std::vector<Cell> cells{
        {run_->mode == Mode::step ? translatedIn("the heading of a column", "step") : "",
         Ink::strong},
        {translated("time"), Ink::strong}};
    for (const WorkerId worker : lanes_) cells.push_back({nameOf(worker), Ink::strong});
    if (lanes_.empty()) cells.push_back({translated("what happens"), Ink::strong});
    return cells;
  }

  /// An arrival is shown only where its move has nothing else to show.
  std::string textOf(const Event& event) const {
    if (event.kind != EventKind::arrived)
      return event.kind == EventKind::ended ? translated("the run is over") : describe(event);
    const auto eventAt = [&](int moves) {
      return run_->events.begin() + static_cast<std::ptrdiff_t>(run_->eventsAfter(moves));
    };
    const bool ownMove =
        event.step > 0 && event.step <= std::ssize(run_->moves) &&
        std::all_of(eventAt(event.step - 1), eventAt(event.step), [&](const Event& other) {
          return &other == &event || describe(other).empty();
        });

    return ownMove ? describe(event) : "";
  }

  bool opensStep(std::size_t index) const {
    const int step = run_->events[index].step;
    if (step == 0) return false;
    for (std::size_t earlier = run_->eventsAfter(step - 1); earlier < index; ++earlier) {
      if (!textOf(run_->events[earlier]).empty()) return false;
    }
    return true;
  }

  std::vector<Cell> cellsOf(std::size_t index) const {
    const Event& event = run_->events[index];
    const std::string text = textOf(event);
    if (text.empty()) return {};
    std::vector<Cell> cells{{opensStep(index) ? std::to_string(event.step) : "", Ink::faint},
                            {timeText(event.at), Ink::faint}};
    if (event.worker == WorkerId::nobody) {
      cells.push_back({"· " + text, Ink::faint});
      return cells;
    }
    cells.resize(2 + (std::ranges::find(lanes_, event.worker) - lanes_.begin()));
    cells.push_back({lanes_.empty() ? fmt::format("{:<3}{}", nameOf(event.worker), text) : text});
    return cells;
  }

  void printRemarks(std::size_t index, std::size_t indent) const {
    for (const Violation& violation : run_->violationsIn(index, index + 1)) {
      out_->paragraph("✗ " + explain(run_->events, violation).headline, Ink::bad, indent);
    }
    const auto step = static_cast<std::size_t>(run_->events[index].step);
    if (narrator_ != nullptr && step > 0 && step <= run_->moves.size() &&
        index + 1 == run_->eventsAfter(step)) {
      if (const std::string say = narrator_->sayAt(*run_, step - 1); !say.empty()) {
        out_->paragraph("» " + say, Ink::strong, indent);
      }
    }
  }

  void printGap(std::size_t events) const {
    if (events == 0) return;
    out_->paragraph(translatedPlural("… {} event left out; --all prints them",
                                     "… {} events left out; --all prints them",
                                     static_cast<std::int64_t>(events)),
                    Ink::faint);
  }

  const Terminal* out_;
  const Run* run_;
  const Scenario* narrator_;
  std::vector<WorkerId> lanes_;  ///< Empty if there are too many workers to give each its own.
};

}  // namespace

void printLanes(const Terminal& out, const Run& run, const Scenario* narrator, bool everything) {
  constexpr std::size_t shortRun = 600;
  constexpr std::size_t context = 40;
  std::set<std::size_t> shown;
  const auto show = [&](std::size_t first, std::size_t end) {
    for (; first < std::min(end, run.events.size()); ++first) shown.insert(shown.end(), first);
  };
  show(0, everything || run.events.size() <= shortRun ? run.events.size() : context);
  for (const Invariant& rule : invariants()) {
    if (const Violation* first = run.firstViolationOf(rule.id)) {
      show(first->event - std::min(first->event, context), first->event + 1);
    }
  }
  if (!shown.empty()) LanePrinter(out, run, narrator).print(shown);
}

}  // namespace locklab::cli
