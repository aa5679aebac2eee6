#pragma once

#include "judge/evidence.hpp"
#include "workloads/users.hpp"

namespace locklab {

inline std::optional<Breach> judgeOneRow(const Past& /*past*/, const Event& event) {
  const Note* note = event.noteOf(users::inserted);
  return breachIf(note != nullptr && note->amount > 1);
}

inline Explanation explainOneRow(const EventLog& log, const Violation& violation) {
  Evidence evidence(log, violation);
  const Event& event = log[violation.event];
  const auto& note = event.as<Note>();
  const std::string who = nameOf(event.worker);
  const std::size_t other = evidence.noteOn(users::inserted, note.id);
  // In a transaction a row counts from its commit, which is the step that is cited.
  const bool commits = evidence.noteBy(users::uncommitted, event.worker) != violation.event;
  const char* sentence =
      commits
          ? translatable(
                "{} found no row for user {} {} and committed one {}, but {} had committed one {}.")
          : translatable(
                "{} found no row for user {} {} and inserted one {}, but {} had inserted one {}.");
  return evidence.conclude(
      translated("Duplicate: user {} has {} rows.", note.id, note.amount),
      translated(sentence, who, note.id, evidence.at(evidence.noteBy(users::absent, event.worker)),
                 evidence.at(violation.event), nameOf(log[other].worker), evidence.at(other)));
}

inline constexpr Invariant oneRow{.name = "one-row-a-user",
                                  .title = translatable("One row per user"),
                                  .failure = translatable("duplicate"),
                                  .question = translatable("Can a user get a second row?"),
                                  .judge = judgeOneRow,
                                  .explain = explainOneRow};

}  // namespace locklab
