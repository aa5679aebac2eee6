#include "export/sections.hpp"

#include "base/language.hpp"
#include "export/markup.hpp"
#include "export/svg.hpp"
#include "story/narration.hpp"
#include "story/wording.hpp"

namespace locklab::section {

std::string statuses(const Statuses& all, const std::function<const Run*(InvariantId)>& brokenIn) {
  constexpr std::array signs{"✓", "✗", "?"};
  constexpr std::array tones{"good", "bad", "faint"};
  std::string rows;
  for (const Invariant& rule : invariants()) {
    const Status status = all.at(indexOf(rule.id));
    if (status == Status::unjudged) continue;
    const Run* run = status == Status::violated ? brokenIn(rule.id) : nullptr;
    const auto index = static_cast<std::size_t>(status);
    rows += element(
        "tr", textIn("td", fmt::format("{} {}", signs.at(index), rule.name),
                     fmt::format("short {}", tones.at(index))) +
                  textIn("td", run != nullptr
                                   ? explain(run->events, *run->firstViolationOf(rule.id)).sentence
                                   : statusText(status)));
  }
  return element("table", rows);
}

std::string verdict(const Run& run) {
  std::string html = statuses(run.statuses(), [&](InvariantId) { return &run; }) +
                     textIn("p", totalsSentence(run));
  for (const std::string& note : run.notes()) html += textIn("p", note, "faint");
  return html;
}

std::string picture(const Picture& drawn, const TimelineData& data, drawing::PlotEnd end) {
  constexpr int mostRows = 20;
  constexpr std::size_t mostReadableTiles = 100;
  constexpr std::array shades{"empty", "", "wrong"};
  if (drawn.caption.empty()) return {};
  std::string html = textIn("h2", drawn.caption);
  if (drawn.withPlot)
    html += svgElement(drawing::gaugePlot(data, 300, 120, {}, end), drawn.caption);
  std::string rows;
  for (const Picture::Row& row : drawn.rows | std::views::take(mostRows)) {
    const bool crowded = row.tiles.size() > mostReadableTiles;
    std::string tiles;
    for (const Picture::Tile& tile : row.tiles)
      tiles += element("b", crowded ? "" : escaped(tile.text),
                       shades.at(static_cast<std::size_t>(tile.shade)));
    rows += element("tr",
                    (row.label.empty() ? "" : textIn("td", row.label, "short")) +
                        element("td", element("div", tiles, crowded ? "tiles crowded" : "tiles")));
  }
  if (!rows.empty()) html += element("table", rows);
  if (drawn.rows.size() > mostRows)
    html += textIn("p", translated("The first {} rows are shown.", mostRows), "faint");
  return html + textIn("p", drawn.remark, "faint");
}

std::string commands(const Run& run, std::size_t first, std::size_t end) {
  std::string html;
  for (std::size_t index = first; index < end; ++index) {
    if (run.events[index].kind == EventKind::command)
      html += textIn("code", describe(run.events[index]));
  }
  return html;
}

std::string narration(const Run& run, const Scenario& scenario) {
  constexpr std::size_t mostSteps = 1000;
  std::string rows = element("tr", textIn("th", translatedIn("a step's number", "Step")) +
                                       textIn("th", translated("Time")) +
                                       textIn("th", translated("What happens")));
  JudgeState judgeState;
  for (std::size_t move = 0; move < std::min(run.moves.size(), mostSteps); ++move) {
    const std::size_t first = run.eventsAfter(move);
    const std::size_t end = run.eventsAfter(move + 1);
    std::string cell = textIn("div", narrate(run, move, judgeState)) + commands(run, first, end);
    for (std::size_t index = first; index < end; ++index) judgeState.apply(run.events[index]);
    for (const Violation& violation : run.violationsIn(first, end))
      cell += textIn("div", "✗ " + explain(run.events, violation).headline, "bad");
    cell += textIn("div", scenario.sayAt(run, move), "say");
    rows += element("tr", textIn("td", std::to_string(move + 1), "short faint") +
                              textIn("td", timeText(run.events[end - 1].at), "short faint") +
                              element("td", cell));
  }
  const std::int64_t rest = std::ssize(run.moves) - static_cast<std::int64_t>(mostSteps);
  if (rest <= 0) return element("table", rows);
  return element("table", rows) +
         textIn("p",
                translatedPlural("{} more step is left out; the trace and the CSV have them all.",
                                 "{} more steps are left out; the trace and the CSV have them all.",
                                 rest),
                "faint");
}

std::vector<SharedCode> sharedCode(const Settings& settings, int mostWorkers) {
  std::vector<SharedCode> groups;
  for (const WorkerId worker : firstWorkers(std::min(settings.workers, mostWorkers))) {
    Listing listing = Listing::ofWorker(settings, worker, Language::java);
    auto group = std::ranges::find_if(groups, [&](const SharedCode& each) {
      return std::ranges::equal(each.listing.lines(), listing.lines(), {}, &Listing::Line::text,
                                &Listing::Line::text);
    });
    if (group == groups.end()) group = groups.insert(group, {std::move(listing), {}});
    group->workers.push_back(worker);
  }
  return groups;
}

std::string codeHeading(const SharedCode& code, std::size_t kindsOfCode) {
  if (kindsOfCode == 1) return {};
  Names names;
  for (const WorkerId worker : code.workers) names.push_back(nameOf(worker));
  return textIn("h3", translated("The code of {}", listed(names)));
}

std::string code(const Settings& settings) {
  constexpr int mostCompared = 3;
  const std::vector<SharedCode> groups = sharedCode(settings, mostCompared);
  std::string html;
  for (const SharedCode& group : groups) {
    std::string text;
    for (const Listing::Line& line : group.listing.lines())
      text += (line.isHeading && !text.empty() ? "\n" : "") + line.text + "\n";
    html += codeHeading(group, groups.size()) + textIn("pre", text);
  }
  return html;
}

}  // namespace locklab::section
