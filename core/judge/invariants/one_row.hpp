#pragma once

#include <fmt/format.h>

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
  const char* verb = commits ? "committed" : "inserted";
  return evidence.conclude(
      fmt::format("Duplicate: user {} has {} rows.", note.id, note.amount),
      fmt::format("{} found no row for user {} {} and {} one {}, but {} had {} one {}.", who,
                  note.id, evidence.at(evidence.noteBy(users::absent, event.worker)), verb,
                  evidence.at(violation.event), nameOf(log[other].worker), verb,
                  evidence.at(other)));
}

inline constexpr Invariant oneRow{.name = "one-row-a-user",
                                  .title = "One row per user",
                                  .failure = "duplicate",
                                  .question = "Can a user get a second row?",
                                  .judge = judgeOneRow,
                                  .explain = explainOneRow};

}  // namespace locklab
