#pragma once

#include <fmt/format.h>

#include "judge/evidence.hpp"

namespace locklab {

inline std::optional<Breach> judgeEntry(const Past& past, const Event& event) {
  if (event.kind != EventKind::entered) return std::nullopt;
  for (const JudgeState::Holder& holder : past.judgeState.inside) {
    if (holder.lock == event.as<LockName>().text) return Breach{holder.worker};
  }
  return std::nullopt;
}

inline Explanation explainEntry(const EventLog& log, const Violation& violation) {
  Evidence evidence(log, violation);
  const WorkerId second = log[violation.event].worker;
  const WorkerId first = violation.breach.other;
  std::string cause = evidence.howLockWasLost(first);
  const std::size_t began = evidence.latest(second, EventKind::began).value_or(0);
  if (evidence.latest(second, EventKind::mutexLocked, began)) {
    cause = "each holds the mutex of a different host";
  }
  if (cause.empty()) cause = evidence.howLockWasLost(second);
  return evidence.conclude(
      fmt::format("Two inside: {} enters the critical section while {} is in it.", nameOf(second),
                  nameOf(first)),
      fmt::format(
          "{} entered the critical section {} while {}, who entered {}, was still in it{}{}.",
          nameOf(second), evidence.at(violation.event), nameOf(first),
          evidence.at(evidence.latest(first, EventKind::entered).value_or(0)),
          cause.empty() ? "" : ": ", cause));
}

inline constexpr Invariant mutualExclusion{
    .name = "mutual-exclusion",
    .title = "Mutual exclusion",
    .failure = "two inside",
    .question = "Can two workers be in the critical section at once?",
    .judge = judgeEntry,
    .explain = explainEntry};

}  // namespace locklab
