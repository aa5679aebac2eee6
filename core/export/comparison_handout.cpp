#include "base/language.hpp"
#include "export/handout.hpp"
#include "export/markup.hpp"
#include "export/page.hpp"
#include "export/page_timeline.hpp"
#include "export/sections.hpp"
#include "story/code_diff.hpp"
#include "story/wording.hpp"

namespace locklab {
namespace {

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

}  // namespace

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
            stillTimeline(*timeline) + section::verdict(run);
    if (!run.moves.empty())
      body += element("details",
                      textIn("summary", translated("Step by step")) + section::narration(run, {}));
  }
  std::string rows = element("tr", heading);
  for (const TotalsRow& row : comparison->totals) {
    std::string cells = textIn("td", row.heading, "faint");
    for (std::size_t run = 0; run < runs.size(); ++run)
      cells += textIn("td", row.cells[run], row.bad[run] ? "bad" : "");
    rows += element("tr", cells);
  }
  body += timelineLegend() + textIn("h2", translated("Totals")) + element("table", rows) +
          textIn("h2", translated("The difference in code"));
  for (std::size_t run = 1; run < runs.size(); ++run)
    body += differenceOf(runs[run - 1].settings, runs[run].settings);
  const std::string title = translated("{}, side by side", listed(names));
  return htmlPage(title, pageHeader(title, summaryOf(runs.front().settings)) + body,
                  PageKind::still);
}

}  // namespace locklab
