#pragma once

#include "judge/evidence.hpp"
#include "workloads/transaction.hpp"

namespace locklab {

inline std::optional<Breach> judgeAllOrNothing(const Past& /*past*/, const Event& event) {
  const Note* note = event.noteOf(transaction::executed);
  return breachIf(note != nullptr && note->amount > 0);
}

inline Explanation explainAllOrNothing(const EventLog& log, const Violation& violation) {
  Evidence evidence(log, violation);
  const Event& event = log[violation.event];
  const std::string who = nameOf(event.worker);
  return evidence.conclude(translated("Half done: Redis does not roll {}'s DECR back.", who),
                           translated("{}'s EXEC {} ran its DECR, and then its SADD failed: the "
                                      "ticket has left the stock, and no buyer has it.",
                                      who, evidence.at(violation.event)));
}

inline constexpr Invariant allOrNothing{
    .name = "all-or-nothing",
    .title = translatable("All or nothing"),
    .failure = translatable("half done"),
    .question = translatable("Can a transaction be left half done?"),
    .judge = judgeAllOrNothing,
    .explain = explainAllOrNothing};

}  // namespace locklab
