#include "reports.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "base/language.hpp"
#include "lanes.hpp"
#include "story/narration.hpp"
#include "story/wording.hpp"

namespace locklab::cli {
namespace {

Ink inkOf(Verdict verdict) {
  constexpr std::array inks{Ink::good, Ink::bad, Ink::strong};
  return inks.at(static_cast<std::size_t>(verdict));
}

void printStatus(const Terminal& out, const Invariant& rule, Status status,
                 const std::string& words) {
  constexpr std::array marks{"✓", "✗", "?"};
  const auto index = static_cast<std::size_t>(status);
  out.row({{fmt::format("{} {}", marks.at(index), rule.name), inkOf(static_cast<Verdict>(index))},
           {words}},
          {20, 0});
}

void printEnding(const Terminal& out, const Names& notes, std::string_view verdict, Ink ink) {
  for (const std::string& note : notes) out.paragraph(translated("Note: {}", note));
  out.paragraph(translated("Verdict: {}", verdict), ink);
}

void printEnding(const Terminal& out, const Names& notes, Verdict verdict) {
  printEnding(out, notes, verdictText(verdict), inkOf(verdict));
}

Cell matrixCell(const CheckResult& result) {
  constexpr std::array words{translatable("overlap"), translatable("mis-delete"),
                             translatable("lost"), translatable("stuck"), translatable("leftover")};
  Names broken;
  for (const Invariant& rule : invariantsIn(violatedIn(result.statuses))) {
    broken.emplace_back(indexOf(rule.id) < words.size() ? translation(words.at(indexOf(rule.id)))
                                                        : std::string(rule.name));
  }
  if (!broken.empty() && std::ranges::count(result.statuses, Status::unknown) > 0)
    broken.emplace_back("?");
  return {broken.empty() ? verdictText(result.verdict()) : joined(broken, ","),
          inkOf(result.verdict())};
}

void printMatrixHalf(const Terminal& out, const Settings& settings, std::span<const MatrixRow> rows,
                     Failing failing) {
  Table table{{{translated("lock"), Ink::strong}}};
  for (const MatrixColumn& adversity : matrixColumns(failing))
    table.front().push_back({translation(adversity.name), Ink::strong});
  if (failing == Failing::workers) table.front().push_back({translated("served"), Ink::strong});
  for (const MatrixRow& row : rows) {
    if (row.failing != failing) continue;
    table.push_back({{row.heading(settings.workers)}});
    for (const CheckResult& cell : row.cells) table.back().push_back(matrixCell(cell));
    if (failing == Failing::workers) table.back().push_back({row.servedText()});
  }
  if (table.size() == 1) return;
  out.table(table);
  out.line();
}

}  // namespace

void printCatalog(const Terminal& out, const std::vector<Chapter>& chapters) {
  Table locks{{{translated("Locks"), Ink::strong}}};
  for (const LockKindPtr& lock : builtInLocks())
    locks.push_back({{"  " + lock->name}, {translation(lock->summary)}});
  locks.insert(locks.end(), {{}, {{translated("Workloads"), Ink::strong}}});
  for (const auto& workload : builtInWorkloads())
    locks.push_back({{"  " + workload->name()}, {translation(workload->version.summary)}});
  out.table(locks);
  Table lessons;
  for (const Chapter& chapter : chapters) {
    lessons.emplace_back();
    lessons.push_back({{chapter.title, Ink::strong}});
    for (const Scenario& lesson : chapter.lessons) {
      lessons.push_back(
          {{"  " + lesson.name},
           {codeNameOf(lesson.settings), Ink::faint},
           {lesson.mode == Mode::live ? translated("{} (Live)", lesson.title) : lesson.title}});
    }
  }
  out.table(lessons);
}

void printRun(const Terminal& out, const Run& run, const Scenario* scenario, bool everyStep) {
  if (scenario != nullptr) out.paragraph(scenario->title, Ink::strong);
  out.paragraph(fmt::format("{} · {} · {}", codeNameOf(run.settings), modeText(run.mode),
                            summaryOf(run.settings)),
                Ink::faint);
  if (scenario != nullptr) out.paragraph(scenario->question);
  const Challenge* challenge =
      scenario != nullptr && scenario->challenge ? &*scenario->challenge : nullptr;
  if (challenge != nullptr) out.paragraph(translated("Goal: {}", challenge->goal));
  out.line();
  printLanes(out, run, scenario, everyStep);
  out.line();
  const Statuses statuses = run.statuses();
  for (const Invariant& rule : invariantsOf(run.settings)) {
    const std::int64_t times = run.scene.breaches.at(indexOf(rule.id));
    const Status status = statuses.at(indexOf(rule.id));
    const std::string words =
        status == Status::holds ? translated("holds in this run") : statusText(status);
    printStatus(
        out, rule, status,
        times > 1 ? translatedPlural("violated {} time, first:", "violated {} times, first:", times)
                  : words);
    if (const Violation* first = run.firstViolationOf(rule.id)) {
      out.paragraph(explain(run.events, *first).sentence, Ink::plain, 4);
    }
  }
  out.paragraph(totalsSentence(run));
  if (challenge != nullptr && run.firstViolationOf(challenge->target) == nullptr) {
    out.line();
    out.paragraph(translated(
        "Goal not reached: this run does not break {}, which says nothing about other runs. Choose "
        "the moves yourself in the window, or let locklab-cli check search for them.",
        invariant(challenge->target).name));
    printEnding(out, run.notes(), translated("goal not reached"), Ink::strong);
    return;
  }
  if (scenario != nullptr && scenario->concludes(run)) {
    out.line();
    out.paragraph(scenario->conclusion);
    if (!scenario->cure.empty())
      out.paragraph(translated("The cure: locklab-cli run {}", scenario->cure), Ink::faint);
    out.line();
  }
  printEnding(out, run.notes(), run.verdict());
}

void printComparison(const Terminal& out, const Comparison& comparison) {
  const std::vector<Run>& runs = comparison.runs;
  const bool alike = std::ranges::all_of(runs, [&](const Run& run) {
    return summaryOf(run.settings) == summaryOf(runs.front().settings);
  });
  for (std::size_t run = 0; run < (alike ? 1 : runs.size()); ++run) {
    out.paragraph(fmt::format("{}{} · {}", alike ? "" : comparison.names[run] + ": ",
                              modeText(runs[run].mode), summaryOf(runs[run].settings)),
                  Ink::faint);
  }
  out.line();
  Table table{{{}}};
  for (const std::string& name : comparison.names) table.front().push_back({name, Ink::strong});
  for (const TotalsRow& row : comparison.totals) {
    table.push_back({{row.heading}});
    for (std::size_t run = 0; run < runs.size(); ++run) {
      table.back().push_back({row.cells[run], row.bad[run] ? Ink::bad : Ink::plain});
    }
  }
  out.table(table);
  out.line();
  if (comparison.alignment) out.paragraph(comparison.alignment->account(), Ink::strong);
  for (std::size_t index = 0; const Run& run : runs) {
    const std::string lock = comparison.names[index++] + ": ";
    if (!run.violations.empty())
      out.paragraph(lock + explain(run.events, run.violations.front()).sentence);
    for (const std::string& note : run.notes()) out.paragraph(lock + note, Ink::faint);
  }
}

void printCounterexample(const Terminal& out, InvariantId id, const Run& run, bool isShortest) {
  const std::string_view name = invariant(id).name;
  out.line();
  out.paragraph(isShortest
                    ? translated("A shortest way to break {}, confirmed on fresh servers:", name)
                    : translated("A short way to break {}, confirmed on fresh servers:", name),
                Ink::strong);
  printLanes(out, run, nullptr, false);
}

void printCheck(const Terminal& out, const CheckResult& result, InvariantSet printed) {
  if (printed.any()) out.line();
  out.paragraph(codeNameOf(result.settings) + " · " + result.bounds(), Ink::faint);
  for (const Invariant& rule : invariants()) {
    const Run* run = result.counterexamples.at(indexOf(rule.id)).get();
    if (run != nullptr && !printed[indexOf(rule.id)])
      printCounterexample(out, rule.id, *run, result.samples == 0);
  }
  out.line();
  for (const Invariant& rule : invariantsOf(result.settings)) {
    const Status status = result.statuses.at(indexOf(rule.id));
    printStatus(
        out, rule, status,
        status == Status::holds ? translated("holds within these bounds") : statusText(status));
    if (const Run* run = result.counterexamples.at(indexOf(rule.id)).get()) {
      out.paragraph(explain(run->events, *run->firstViolationOf(rule.id)).sentence, Ink::plain, 4);
    }
  }
  out.paragraph(result.effort());
  printEnding(out, result.notes, result.verdict());
}

void printMatrix(const Terminal& out, const Settings& settings, std::span<const MatrixRow> rows) {
  out.paragraph(summaryOf(settings), Ink::faint);
  out.line();
  for (const Failing failing : {Failing::workers, Failing::servers})
    printMatrixHalf(out, settings, rows, failing);
  out.paragraph(
      translated(
          "overlap: mutual-exclusion is broken; mis-delete: no-mis-delete; lost: no-lost-update; "
          "stuck: no-stuck-lock; leftover: no-leftover-lock. "
          "careless: --unlock always; slow: work longer than the TTL; restart: with "
          "no persistence; eviction: under allkeys-lru. served: workers "
          "that acquire the lock when all arrive together."),
      Ink::faint);
  for (const MatrixRow& row : rows) {
    for (std::size_t column = 0; column < row.cells.size(); ++column) {
      for (const std::string& note : row.cells[column].notes) {
        out.paragraph(fmt::format("{}, {}: {}", row.lock->name,
                                  translation(matrixColumns(row.failing)[column].name), note));
      }
    }
  }
}

}  // namespace locklab::cli
