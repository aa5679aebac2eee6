#pragma once

#include <fmt/format.h>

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
        "Lost update: the counter is wrong.",
        fmt::format("The last read, {}, found {} after {}.", evidence.at(violation.event),
                    grouped(value), counted(violation.breach.count, "acknowledged write")));
  }
  const auto read = evidence.latest([&](const Event& event) {
    return event.worker == write.worker && event.kind == EventKind::command &&
           event.exchange()->label == "read";
  });
  const std::string who = nameOf(write.worker);
  const std::string other = nameOf(log[*lost].worker);
  return evidence.conclude(
      fmt::format("Lost update: {} overwrote {}'s write.", who, other),
      fmt::format("{} read {} {} and wrote {} {}, over the {} that {} wrote {}.", who,
                  grouped(value - 1), evidence.at(read.value_or(0)), grouped(value),
                  evidence.at(violation.event), grouped(log[*lost].as<Note>().amount), other,
                  evidence.at(*lost)));
}

inline constexpr Invariant noLostUpdate{
    .name = "no-lost-update",
    .title = "Every update is kept",
    .failure = "lost update",
    .question = "Can the counter fall short of the writes that were acknowledged?",
    .judge = judgeCounter,
    .explain = explainCounter};

}  // namespace locklab
