#include "story/totals.hpp"

#include <fmt/format.h>

#include <cmath>

#include "base/sentences.hpp"
#include "code/workload.hpp"
#include "story/wording.hpp"

namespace locklab {

namespace {

std::string kindOfCommand(const Exchange& sent) {
  const bool script = sent.command.runsScript();
  if (sent.label == "read") return script ? translated("fenced read") : translated("read");
  if (sent.label == "write") return script ? translated("fenced write") : translated("write");
  if (script && !sent.label.empty()) return "‹" + printable(sent.label) + "›";
  const bool ifAbsent =
      sent.command.is("SET") && std::ranges::count(sent.command.words(), "NX") > 0;
  return printable(sent.command.verb()) + (ifAbsent ? " NX" : "");
}

class TableMaker {
 public:
  explicit TableMaker(std::span<const Run> runs) : runs_(runs) {}

  void addMeasures() {
    Names headings;
    for (const Run& run : runs_) {
      for (const Measure& measure : ownMeasures(run)) {
        if (measure.value != 0 && std::ranges::count(headings, measure.name) == 0)
          headings.push_back(measure.name);
      }
    }
    for (const std::string& heading : headings) {
      add(translation(heading), [&](const Run& run) -> std::string {
        const std::vector<Measure> measures = ownMeasures(run);
        const auto found = std::ranges::find(measures, heading, &Measure::name);
        if (found == measures.end()) return "";
        const bool whole = found->value == std::floor(found->value);
        return whole ? grouped(std::llround(found->value)) : fmt::format("{}", found->value);
      });
    }
  }

  void addInvariants() {
    InvariantSet judged;
    for (const Run& run : runs_) judged |= judgedIn(run.settings);
    for (const Invariant& rule : invariantsIn(judged)) {
      add(rule.name, [&](const Run& run) {
        const std::int64_t times = run.scene.breaches.at(indexOf(rule.id));
        const Status status = run.statuses().at(indexOf(rule.id));
        const std::string word(status == Status::unjudged ? translated("(no lock)")
                                                          : statusText(status));
        return times > 1 ? word + " ×" + grouped(times) : word;
      });
      for (std::size_t run = 0; run < runs_.size(); ++run) {
        rows.back().bad[run] = runs_[run].scene.breaches.at(indexOf(rule.id)) > 0;
      }
    }
  }

  void addDifferences() {
    std::vector<Names> commands;
    std::vector<Names> settings;
    for (const Run& run : runs_) {
      commands.push_back(commandsOf(run));
      settings.push_back(settingsInBrief(run.settings));
    }
    addUnshared(translated("commands that differ"), commands);
    // Versions of a workload differ in which settings they have at all.
    const auto isLikeFirst = [&](const Run& run) {
      return run.settings.workload == runs_.front().settings.workload;
    };
    if (std::ranges::all_of(runs_, isLikeFirst))
      addUnshared(translated("settings that differ"), settings);
  }

  /// For each run, those of its items that some other run lacks.
  void addUnshared(std::string heading, const std::vector<Names>& items) {
    Names cells;
    for (Names own : items) {
      std::erase_if(own, [&](const std::string& item) {
        return std::ranges::all_of(
            items, [&](const Names& other) { return std::ranges::count(other, item) > 0; });
      });
      cells.push_back(joinedItems(own));
    }
    if (std::ranges::all_of(cells, &std::string::empty)) return;
    rows.push_back({std::move(heading), cells, std::vector<bool>(runs_.size())});
  }

  void addCount(std::string_view heading, std::int64_t Totals::* count, bool always = false) {
    if (always ||
        std::ranges::any_of(runs_, [&](const Run& run) { return run.scene.totals.*count > 0; })) {
      add(heading, [&](const Run& run) { return grouped(run.scene.totals.*count); });
    }
  }

  template <class CellOf>
  void add(std::string_view heading, const CellOf& cellOf) {
    rows.push_back({std::string(heading), {}, std::vector<bool>(runs_.size())});
    for (const Run& run : runs_) rows.back().cells.push_back(cellOf(run));
  }

  std::vector<TotalsRow> rows;

 private:
  static Names commandsOf(const Run& run) {
    Names names;
    for (const Event& event : run.events) {
      if (event.kind != EventKind::command) continue;
      const std::string name = kindOfCommand(*event.exchange());
      if (std::ranges::count(names, name) == 0) names.push_back(name);
    }
    return names;
  }

  static std::vector<Measure> ownMeasures(const Run& run) {
    return run.settings.workload->measure(run.settings, run.scene.factCounts);
  }

  std::span<const Run> runs_;
};

}  // namespace

std::vector<Measure> commonMeasures(const Totals& totals) {
  return {{"won", totals.won},
          {"gave-up", totals.gaveUp},
          {"refused", totals.refused},
          {"failed", totals.failed},
          {"crashed", totals.crashed},
          {"finished", totals.finished},
          {"retries", totals.retries},
          {"commands", totals.commands},
          {"most-inside", totals.mostInside},
          {"done-ms", wholeMillis(totals.lastFinish).count()}};
}

std::vector<TotalsRow> totalsTable(std::span<const Run> runs) {
  const bool countsUp = runs.front().settings.workload->family.countsUp;
  const bool locks = std::ranges::any_of(
      runs, [](const Run& run) { return run.settings.workload->version.usesLock; });
  TableMaker table(runs);
  if (runs.front().mode != Mode::live) table.addDifferences();
  if (countsUp) {
    const Gauge& gauge = runs.front().settings.workload->family.gauge;
    table.add(fmt::format("{} / {}", translation(gauge.valueName), translation(gauge.boundName)),
              [](const Run& run) {
                const Reading reading =
                    run.settings.workload->read(run.settings, run.scene.factCounts);
                return grouped(reading.value) + " / " + grouped(reading.bound);
              });
  }
  table.addInvariants();
  if (!countsUp) {
    table.addMeasures();
    table.add(translated("all done after"),
              [](const Run& run) { return timeText(wholeMillis(run.scene.totals.lastFinish)); });
  }
  table.addCount(translated("critical sections"), &Totals::won, locks);
  if (!countsUp) table.addCount(translated("most at once"), &Totals::mostInside);
  table.addCount(translated("gave up"), &Totals::gaveUp, locks);
  table.addCount(translated("refused"), &Totals::refused);
  table.addCount(translated("hit an error"), &Totals::failed);
  table.addCount(translated("crashed"), &Totals::crashed);
  table.addCount(translated("retries"), &Totals::retries);
  table.addCount(translated("commands sent"), &Totals::commands, true);
  if (runs.front().mode != Mode::live) return table.rows;

  table.add(countsUp ? translated("writes a second") : translated("requests a second"),
            [](const Run& run) {
              const double seconds = std::max(fractionalMillis(run.scene.now) / 1000, 1e-6);
              return grouped(std::llround(static_cast<double>(run.scene.totals.writes) / seconds));
            });
  if (!locks) return table.rows;
  const auto wait = [](Instant time) { return fmt::format("{:.1f} ms", fractionalMillis(time)); };
  table.add(translated("mean wait"), [&](const Run& run) {
    return wait(run.scene.totals.waited / std::max<std::int64_t>(run.scene.totals.won, 1));
  });
  table.add(translated("longest wait"),
            [&](const Run& run) { return wait(run.scene.totals.longestWait); });
  return table.rows;
}

}  // namespace locklab
