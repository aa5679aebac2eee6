#include "export/handout.hpp"

#include <fmt/format.h>

#include "base/embedded.hpp"
#include "export/markup.hpp"
#include "export/timeline_svg.hpp"
#include "story/code_diff.hpp"
#include "story/narration.hpp"
#include "story/wording.hpp"

namespace locklab {

namespace {

constexpr std::string_view legend =
    "● a command · ○ one that failed · ◆ one that broke an invariant · ✕ a crash · △ an error · "
    "shaded: in the critical section · dashed: stalled · red: two in it at once";

/// Nothing for no text.
std::string textIn(std::string_view tag, std::string_view text, std::string_view classes = {}) {
  return text.empty() && tag != "td" && tag != "th" ? "" : element(tag, escaped(text), classes);
}

std::string page(const std::string& title, const std::string& subtitle, const std::string& body) {
  return fmt::format(
      "<!DOCTYPE html>\n<html lang=\"en\">\n<meta charset=\"utf-8\">\n"
      "<meta http-equiv=\"Content-Security-Policy\" content=\"default-src 'none'; style-src "
      "'unsafe-inline'\">\n"
      "<meta name=\"viewport\" content=\"width=device-width\">\n{}{}{}{}{}{}</html>\n",
      textIn("title", title), element("style", findEmbedded("assets/handout.css").value_or("")),
      textIn("h1", title), textIn("p", subtitle, "faint"), body,
      textIn("footer", "Lock Lab " LOCKLAB_VERSION ". Every reply came from a real Redis."));
}

/// A sign, a name, and how it first broke.
std::string statusRows(const Statuses& statuses,
                       const std::function<const Run*(InvariantId)>& brokenIn) {
  constexpr std::array signs{"✓", "✗", "?"};
  constexpr std::array tones{"good", "bad", "faint"};
  std::string rows;
  for (const Invariant& rule : invariants()) {
    const Status status = statuses.at(indexOf(rule.id));
    if (status == Status::unjudged) continue;
    const Run* run = status == Status::violated ? brokenIn(rule.id) : nullptr;
    const auto index = static_cast<std::size_t>(status);
    rows += element(
        "tr", textIn("td", fmt::format("{} {}", signs.at(index), rule.name),
                     fmt::format("short {}", tones.at(index))) +
                  textIn("td", run != nullptr
                                   ? explain(run->events, *run->firstViolationOf(rule.id)).sentence
                                   : std::string(nameOf(status))));
  }
  return element("table", rows);
}

std::string verdictOn(const Run& run) {
  std::string html = statusRows(run.statuses(), [&](InvariantId) { return &run; }) +
                     textIn("p", totalsSentence(run));
  for (const std::string& note : run.notes()) html += textIn("p", note, "faint");
  return html;
}

std::string dataOf(const Run& run) {
  constexpr std::size_t mostRows = 20;
  constexpr std::array shades{"tile empty", "tile filled", "tile wrong"};
  const Picture picture = run.settings.workload->draw(run.settings, run.scene.factCounts);
  std::string rows;
  for (const Picture::Row& row : picture.rows | std::views::take(mostRows)) {
    std::string tiles;
    for (const Picture::Tile& tile : row.tiles)
      tiles += textIn("span", tile.text.empty() ? " " : tile.text,
                      shades.at(static_cast<std::size_t>(tile.shade)));
    rows += element("tr", textIn("td", row.label, "short") + element("td", tiles));
  }
  const std::string rest =
      picture.rows.size() > mostRows ? fmt::format(" The first {} rows are shown.", mostRows) : "";
  return rows.empty() ? ""
                      : textIn("h2", picture.caption) + element("table", rows) +
                            textIn("p", picture.remark + rest, "faint");
}

std::string narrationOf(const Run& run, const Scenario& scenario) {
  constexpr std::size_t mostSteps = 1000;
  std::string rows =
      element("tr", textIn("th", "Step") + textIn("th", "Time") + textIn("th", "What happens"));
  JudgeState judgeState;
  for (std::size_t move = 0; move < std::min(run.moves.size(), mostSteps); ++move) {
    const std::size_t first = run.eventsAfter(move);
    const std::size_t end = run.eventsAfter(move + 1);
    std::string cell = textIn("div", narrate(run, move, judgeState));
    for (std::size_t index = first; index < end; ++index) {
      if (run.events[index].kind == EventKind::command)
        cell += textIn("code", describe(run.events[index]));
      judgeState.apply(run.events[index]);
    }
    for (const Violation& violation : run.violationsIn(first, end))
      cell += textIn("div", "✗ " + explain(run.events, violation).headline, "bad");
    cell += textIn("div", scenario.sayAt(run, move), "say");
    rows += element("tr", textIn("td", std::to_string(move + 1), "short faint") +
                              textIn("td", timeText(run.events[end - 1].at), "short faint") +
                              element("td", cell));
  }
  const std::int64_t rest = std::ssize(run.moves) - static_cast<std::int64_t>(mostSteps);
  return element("table", rows) +
         (rest > 0 ? textIn("p",
                            counted(rest, "more step") +
                                " left out; the trace and the CSV have them all.",
                            "faint")
                   : "");
}

std::string codeOf(const Settings& settings) {
  constexpr int mostCompared = 3;
  Names seen;
  std::string html;
  for (const WorkerId worker : firstWorkers(std::min(settings.workers, mostCompared))) {
    std::string text;
    const Listing listing = Listing::ofWorker(settings, worker, Language::java);
    for (const Listing::Line& line : listing.lines())
      text += (line.isHeading && !text.empty() ? "\n" : "") + line.text + "\n";
    if (std::ranges::count(seen, text) > 0) continue;
    html +=
        textIn("h3", seen.empty() ? "" : nameOf(worker) + " runs other code") + textIn("pre", text);
    seen.push_back(text);
  }
  return html;
}

std::string differenceOf(const Settings& from, const Settings& to) {
  constexpr std::array signs{"  ", "− ", "+ "};
  constexpr std::array tones{"", "removed", "added"};
  std::string lines;
  for (const DiffLine& line : codeDiff(Listing::ofDifference(from), Listing::ofDifference(to))) {
    const auto change = static_cast<std::size_t>(line.change);
    lines += textIn("span", signs.at(change) + line.line.text, tones.at(change));
  }
  return textIn("h3", codeNameOf(from) + " → " + codeNameOf(to)) + element("pre", lines);
}

std::string tableOf(const Settings& settings, std::span<const MatrixRow> rows, Failing failing) {
  std::string cells = textIn("th", "Lock");
  std::string meanings;
  for (const MatrixColumn& adversity : matrixColumns(failing)) {
    cells += textIn("th", adversity.title);
    meanings += fmt::format("{}: {}. ", adversity.title, adversity.meaning);
  }
  std::string lines;
  for (const MatrixRow& row : rows) {
    if (row.failing != failing) continue;
    std::string line = textIn("th", row.heading(settings.workers));
    for (const CheckResult& cell : row.cells) {
      const std::string_view verdict = nameOf(cell.verdict());
      line += textIn(
          "td",
          cell.failures().empty() ? std::string(verdict) : "✗ " + joined(cell.failures(), ", "),
          verdict);
    }
    lines += element("tr", line + textIn("td", row.servedText(), "short"));
  }
  if (lines.empty()) return {};
  return textIn("h2", failing == Failing::workers ? "When workers fail" : "When Redis fails") +
         element("table", element("tr", cells + textIn("th", "Served")) + lines, "matrix") +
         textIn("p", meanings, "faint");
}

std::string howEachBreaks(const MatrixRow& row) {
  std::string html;
  for (std::size_t column = 0; column < row.cells.size(); ++column) {
    const CheckResult& cell = row.cells[column];
    const auto run = cell.fullestCounterexample();
    if (!run && cell.notes.empty()) continue;
    std::string body = textIn(
        "summary",
        fmt::format("{}: {}", row.lock->name, lowered(matrixColumns(row.failing)[column].title)));
    if (run) body += timelineSvg(TimelineData(run));
    body += statusRows(cell.statuses,
                       [&](InvariantId id) { return cell.counterexamples.at(indexOf(id)).get(); });
    html +=
        element("details",
                body + textIn("p", joined(cell.notes, " ") + " " + cell.bounds() + ".", "faint"));
  }
  return html;
}

}  // namespace

std::string runHandout(const std::shared_ptr<const Run>& run, const Scenario& scenario) {
  const std::string code = codeNameOf(run->settings);
  const std::string goal = scenario.challenge ? "Goal: " + scenario.challenge->goal : "";
  const bool solved =
      !scenario.challenge || run->firstViolationOf(scenario.challenge->target) != nullptr;
  std::string body = textIn("p", scenario.question, "question") + textIn("p", goal, "question") +
                     timelineSvg(TimelineData(run)) + textIn("p", legend, "faint");
  if (!run->moves.empty()) body += textIn("h2", "Step by step") + narrationOf(*run, scenario);
  body += dataOf(*run) + textIn("h2", verdictSentence(*run)) + verdictOn(*run);
  if (solved && scenario.concludes(*run)) body += textIn("p", scenario.conclusion, "question");
  body += textIn("h2", "The code") + codeOf(run->settings);
  return page(
      scenario.title.empty() ? "A run of " + code : scenario.title,
      fmt::format("{} · {} · {}", code, run->mode == Mode::live ? "real threads" : "stepped",
                  summaryOf(run->settings)),
      body);
}

std::string comparisonHandout(const std::shared_ptr<const Comparison>& comparison) {
  const std::vector<Run>& runs = comparison->runs;
  const Names& names = comparison->names;
  std::string heading = textIn("th", "");
  std::string body =
      textIn("p", comparison->alignment ? comparison->alignment->account() : "", "question");
  for (std::size_t index = 0; const auto& timeline : timelinesOf(comparison)) {
    const std::string& name = names.at(index++);
    const Run& run = *timeline->run;
    heading += textIn("th", name);
    body += textIn("h2", name) + textIn("p", summaryOf(run.settings), "faint") +
            timelineSvg(*timeline) + verdictOn(run);
    if (!run.moves.empty())
      body += element("details", textIn("summary", "Step by step") + narrationOf(run, {}));
  }
  std::string rows = element("tr", heading);
  for (const TotalsRow& row : comparison->totals) {
    std::string cells = textIn("td", row.heading, "faint");
    for (std::size_t run = 0; run < runs.size(); ++run)
      cells += textIn("td", row.cells[run], row.bad[run] ? "bad" : "");
    rows += element("tr", cells);
  }
  body += textIn("p", legend, "faint") + textIn("h2", "Totals") + element("table", rows) +
          textIn("h2", "The difference in code");
  for (std::size_t run = 1; run < runs.size(); ++run)
    body += differenceOf(runs[run - 1].settings, runs[run].settings);
  return page(listed(names) + ", side by side", summaryOf(runs.front().settings), body);
}

std::string matrixHandout(const Settings& settings, std::span<const MatrixRow> rows) {
  std::string body =
      textIn(
          "p",
          "Each cell is a search of every schedule within these bounds, and \"holds\" says nothing "
          "beyond them. Served: the workers that acquire the lock when all arrive together.") +
      tableOf(settings, rows, Failing::workers) + tableOf(settings, rows, Failing::servers) +
      textIn("h2", "How each one breaks");
  for (const MatrixRow& row : rows) body += howEachBreaks(row);
  body += textIn("h2", "The code");
  for (Settings each = settings; const MatrixRow& row : rows) {
    if (row.failing != rows.front().failing) continue;
    each.lock = row.lock;
    body += element("details",
                    textIn("summary", row.lock->name + ": " + row.lock->summary) + codeOf(each));
  }
  return page("What breaks each lock", summaryOf(settings), body);
}

}  // namespace locklab
