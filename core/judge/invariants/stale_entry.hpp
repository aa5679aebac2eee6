#pragma once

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
  std::string cause = translated("no delete followed");
  if (fill && (!drop || *drop < *fill)) {
    const WorkerId reader = log[*fill].worker;
    const auto read = evidence.latest(
        [&](const Event& each) { return each.fact() == &stale::fetched && each.worker == reader; });
    const std::string readAt = evidence.at(read.value_or(*fill));
    cause = drop ? translated("{} read version {} {} and cached it {}, after the delete {}",
                              nameOf(reader), note.amount, readAt, evidence.at(*fill),
                              evidence.at(*drop))
                 : translated("{} read version {} {} and cached it {}, and no delete followed",
                              nameOf(reader), note.amount, readAt, evidence.at(*fill));
  }
  return evidence.conclude(
      translated("Stale: the cache keeps version {}, and the database has {}.", note.amount,
                 note.id),
      translated("{} wrote version {} {}, but {}: nothing is left that would remove the old entry.",
                 nameOf(log[update].worker), note.id, evidence.at(update), cause));
}

inline constexpr Invariant noStaleEntry{
    .name = "no-stale-entry",
    .title = translatable("Consistent in the end"),
    .failure = translatable("stale entry"),
    .question = translatable("Can the cache keep an old version once everyone is done?"),
    .judge = judgeNoStaleEntry,
    .explain = explainNoStaleEntry};

}  // namespace locklab
