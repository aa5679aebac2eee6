#pragma once

#include "judge/evidence.hpp"
#include "workloads/counter.hpp"

namespace locklab {

/// Marks each write that fails to raise the counter, as that is where an update is lost.
inline std::optional<Breach> judgeCounter(const Past& past, const Event& event) {
  auto& [value, acknowledged] = past.memory;
  if (const Note* write = event.noteOf(counter::written)) {
    ++acknowledged;
    if (write->amount <= std::exchange(value, write->amount)) return Breach{.count = acknowledged};
  } else if (const Note* audit = event.noteOf(counter::audited)) {
    const bool seemedRight = value == acknowledged;
    if (seemedRight && audit->amount != acknowledged) return Breach{.count = acknowledged};
  }
  return std::nullopt;
}

inline Explanation explainCounter(const EventLog& log, const Violation& violation) {
  Evidence evidence(log, violation);
  const Event& write = log[violation.event];
  const std::int64_t value = write.as<Note>().amount;
  const auto lost =
      evidence.latest([](const Event& event) { return event.fact() == &counter::written; });
  if (write.fact() == &counter::audited || !lost) {
    return evidence.conclude(
        translated("Lost update: the counter is wrong."),
        translatedPlural("The last read, {1}, found {2} after {0} acknowledged write.",
                         "The last read, {1}, found {2} after {0} acknowledged writes.",
                         violation.breach.count, evidence.at(violation.event), grouped(value)));
  }
  const auto read = evidence.latest([&](const Event& event) {
    return event.worker == write.worker && event.kind == EventKind::command &&
           event.exchange()->label == "read";
  });
  const std::string who = nameOf(write.worker);
  const std::string other = nameOf(log[*lost].worker);
  return evidence.conclude(
      translated("Lost update: {} overwrote {}'s write.", who, other),
      translated("{} read {} {} and wrote {} {}, over the {} that {} wrote {}.", who,
                 grouped(value - 1), evidence.at(read.value_or(0)), grouped(value),
                 evidence.at(violation.event), grouped(log[*lost].as<Note>().amount), other,
                 evidence.at(*lost)));
}

inline constexpr Invariant noLostUpdate{
    .name = "no-lost-update",
    .title = translatable("Every update is kept"),
    .failure = translatable("lost update"),
    .question = translatable("Can the counter fall short of the writes that were acknowledged?"),
    .judge = judgeCounter,
    .explain = explainCounter};

}  // namespace locklab
