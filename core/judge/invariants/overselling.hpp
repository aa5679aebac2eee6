#pragma once

#include "judge/evidence.hpp"
#include "workloads/tickets.hpp"

namespace locklab {

inline std::optional<Breach> judgeNoOverselling(const Past& /*past*/, const Event& event) {
  const Note* note = event.noteOf(tickets::taken);
  return breachIf(note != nullptr && note->amount < 0);
}

inline Explanation explainNoOverselling(const EventLog& log, const Violation& violation) {
  Evidence evidence(log, violation);
  const Event& event = log[violation.event];
  const auto& note = event.as<Note>();
  const std::string who = nameOf(event.worker);
  const std::size_t look = evidence.noteBy(tickets::seen, event.worker);
  // The note comes with the last of its checks, and the stock was read by an earlier one.
  const std::size_t read = evidence.latestOrNow([&](const Event& each) {
    return each.worker == event.worker && each.kind == EventKind::command &&
           each.exchange()->command.is("MGET");
  });
  const std::size_t last = evidence.latestOrNow([](const Event& each) {
    return each.fact() == &tickets::taken && each.as<Note>().amount == 0;
  });
  return evidence.conclude(
      translated("Oversold: {} takes the stock to {}.", who, note.amount),
      translated(
          "{} read a stock of {} {}, but {} took the last ticket {}, so {}'s DECR {} left {}.", who,
          grouped(log[look].as<Note>().amount), evidence.at(read), nameOf(log[last].worker),
          evidence.at(last), who, evidence.at(violation.event), note.amount));
}

inline constexpr Invariant noOverselling{
    .name = "no-overselling",
    .title = translatable("Sales within stock"),
    .failure = translatable("oversold"),
    .question = translatable("Can more tickets be sold than there are?"),
    .judge = judgeNoOverselling,
    .explain = explainNoOverselling};

}  // namespace locklab
