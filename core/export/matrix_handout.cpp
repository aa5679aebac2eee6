#include "base/sentences.hpp"
#include "export/articles.hpp"
#include "export/handout.hpp"
#include "export/markup.hpp"
#include "export/page.hpp"
#include "export/page_timeline.hpp"
#include "export/sections.hpp"
#include "story/wording.hpp"

namespace locklab {
namespace {

std::string matrixCell(const CheckResult& cell) {
  const Names failures = cell.failures();
  return textIn("td", failures.empty() ? verdictText(cell.verdict()) : "✗ " + joinedItems(failures),
                nameOf(cell.verdict()));
}

std::string matrixTable(const Settings& settings, std::span<const MatrixRow> rows, Failing half) {
  std::string headings = textIn("th", translated("Lock"));
  std::string meanings;
  for (const MatrixColumn& adversity : matrixColumns(half)) {
    headings += textIn("th", translation(adversity.title));
    meanings += textIn(
        "li", translated("{}: {}.", translation(adversity.title), translation(adversity.meaning)));
  }
  std::string lines;
  for (const MatrixRow& row : rows) {
    if (row.failing != half) continue;
    std::string line = textIn("th", row.heading(settings.workers));
    for (const CheckResult& cell : row.cells) line += matrixCell(cell);
    lines += element("tr", line + textIn("td", row.servedText(), "short"));
  }
  if (lines.empty()) return {};
  headings = element("tr", headings + textIn("th", translated("Served")));
  return textIn("h2", half == Failing::workers ? translated("When workers fail")
                                               : translated("When Redis fails")) +
         element("div", element("table", headings + lines, "matrix"), "scrolls") +
         element("ul", meanings, "faint");
}

std::string howEachBreaks(const MatrixRow& row) {
  std::string html;
  for (std::size_t column = 0; column < row.cells.size(); ++column) {
    const CheckResult& cell = row.cells[column];
    const auto run = cell.fullestCounterexample();
    if (!run && cell.notes.empty()) continue;
    std::string body = textIn(
        "summary", fmt::format("{}: {}", row.lock->name,
                               lowered(translation(matrixColumns(row.failing)[column].title))));
    if (run) body += stillTimeline(TimelineData(run));
    body += section::statuses(
        cell.statuses, [&](InvariantId id) { return cell.counterexamples.at(indexOf(id)).get(); });
    for (const std::string& note : cell.notes) body += textIn("p", note, "faint");
    html += element("details", body + textIn("p", cell.bounds(), "faint"));
  }
  return html;
}

}  // namespace

std::string matrixArticle(const std::string& title, const Settings& settings,
                          std::span<const MatrixRow> rows) {
  std::string body =
      pageHeader(title, summaryOf(settings)) +
      textIn("p", translated("Each cell is a search of every schedule within these bounds, and "
                             "\"holds\" says nothing beyond them. Served: the workers that acquire "
                             "the lock when all arrive together.")) +
      matrixTable(settings, rows, Failing::workers) +
      matrixTable(settings, rows, Failing::servers) +
      textIn("h2", translated("How each one breaks"));
  for (const MatrixRow& row : rows) body += howEachBreaks(row);
  body += textIn("h2", translated("The code"));
  for (Settings each = settings; const MatrixRow& row : rows) {
    if (row.failing != rows.front().failing) continue;
    each.lock = row.lock;
    body += element("details",
                    textIn("summary", row.lock->name + ": " + translation(row.lock->summary)) +
                        section::code(each));
  }
  return body;
}

std::string matrixHandout(const Settings& settings, std::span<const MatrixRow> rows) {
  const std::string title = translated("What breaks each lock");
  return htmlPage(title, matrixArticle(title, settings, rows), PageKind::still);
}

}  // namespace locklab
