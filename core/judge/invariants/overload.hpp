#pragma once

#include "judge/evidence.hpp"
#include "workloads/database.hpp"

namespace locklab {

inline std::optional<Breach> judgeNoOverload(const Past& /*past*/, const Event& event) {
  return breachIf(event.fact() == &cache::queued);
}

inline Explanation explainNoOverload(const EventLog& log, const Violation& violation) {
  Evidence evidence(log, violation);
  const Event& event = log[violation.event];
  const auto& note = event.as<Note>();
  const std::string who = nameOf(event.worker);
  return evidence.conclude(
      translated("Overload: the database has {} queries at once.", grouped(note.amount)),
      translated("{}'s query for row {} {} found every slot of the database taken, and had to "
                 "wait: the load was {}.",
                 who, note.id, evidence.at(violation.event), grouped(note.amount)));
}

inline constexpr Invariant noOverload{
    .name = "no-overload",
    .title = translatable("Load within capacity"),
    .failure = translatable("overload"),
    .question = translatable("Can the database get more queries at once than its capacity?"),
    .judge = judgeNoOverload,
    .explain = explainNoOverload};

}  // namespace locklab
