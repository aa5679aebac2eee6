#pragma once

#include <fmt/format.h>

#include "judge/evidence.hpp"
#include "workloads/stale.hpp"

namespace locklab {

inline std::optional<Breach> judgeNoStaleEntry(const Past& /*past*/, const Event& event) {
  const Note* note = event.noteOf(stale::leftBehind);
  return breachIf(note != nullptr && note->amount != note->id);
}

inline Explanation explainNoStaleEntry(const EventLog& log, const Violation& violation) {
  Evidence evidence(log, violation);
  const Event& event = log[violation.event];
  const auto& note = event.as<Note>();
  const auto of = [](const Fact& fact) {
    return [&fact](const Event& each) { return each.fact() == &fact; };
  };
  const std::size_t update = evidence.latestOrNow(of(stale::updated));
  const auto fill = evidence.latest(of(stale::filled));
  const auto drop = evidence.latest(of(stale::dropped));
  std::string cause = "no delete followed";
  if (fill && (!drop || *drop < *fill)) {
    const WorkerId reader = log[*fill].worker;
    const auto read = evidence.latest(
        [&](const Event& each) { return each.fact() == &stale::fetched && each.worker == reader; });
    cause = fmt::format("{} read version {} {} and cached it {}, {}", nameOf(reader), note.amount,
                        evidence.at(read.value_or(*fill)), evidence.at(*fill),
                        drop ? "after the delete " + evidence.at(*drop) : "and " + cause);
  }
  return evidence.conclude(
      fmt::format("Stale: the cache keeps version {}, and the database has {}.", note.amount,
                  note.id),
      fmt::format(
          "{} wrote version {} {}, but {}: nothing is left that would remove the old entry.",
          nameOf(log[update].worker), note.id, evidence.at(update), cause));
}

inline constexpr Invariant noStaleEntry{
    .name = "no-stale-entry",
    .title = "Consistent in the end",
    .failure = "stale entry",
    .question = "Can the cache keep an old version once everyone is done?",
    .judge = judgeNoStaleEntry,
    .explain = explainNoStaleEntry};

}  // namespace locklab
