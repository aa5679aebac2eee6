#pragma once

#include "judge/evidence.hpp"
#include "workloads/tickets.hpp"

namespace locklab {

inline std::optional<Breach> judgeOneTicket(const Past& /*past*/, const Event& event) {
  const Note* note = event.noteOf(tickets::handed);
  return breachIf(note != nullptr && note->amount == 0);
}

inline Explanation explainOneTicket(const EventLog& log, const Violation& violation) {
  Evidence evidence(log, violation);
  const Event& event = log[violation.event];
  const auto& note = event.as<Note>();
  const std::string who = nameOf(event.worker);
  const std::size_t other = evidence.noteOn(tickets::handed, note.id);
  return evidence.conclude(
      translated("Second ticket: buyer {} has one already.", note.id),
      translated("{} saw no ticket for buyer {} {} and handed one over {}, but {} had done so {}.",
                 who, note.id, evidence.at(evidence.noteBy(tickets::seen, event.worker)),
                 evidence.at(violation.event), nameOf(log[other].worker), evidence.at(other)));
}

inline constexpr Invariant oneTicket{.name = "one-ticket-a-buyer",
                                     .title = translatable("One ticket per buyer"),
                                     .failure = translatable("second ticket"),
                                     .question = translatable("Can a buyer get two tickets?"),
                                     .judge = judgeOneTicket,
                                     .explain = explainOneTicket};

}  // namespace locklab
