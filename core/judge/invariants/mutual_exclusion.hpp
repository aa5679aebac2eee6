#pragma once

#include "base/language.hpp"
#include "judge/evidence.hpp"

namespace locklab {

inline std::optional<Breach> judgeEntry(const Past& past, const Event& event) {
  if (event.kind != EventKind::entered) return std::nullopt;
  const auto& [lock, permits] = event.as<LockName>();
  const auto& inside = past.judgeState.inside;
  const auto others = std::ranges::count(inside, lock, &JudgeState::Holder::lock);
  if (others < permits) return std::nullopt;
  return Breach{std::ranges::find(inside, lock, &JudgeState::Holder::lock)->worker, others};
}

inline Explanation explainCrowd(const EventLog& log, const Violation& violation) {
  Evidence evidence(log, violation);
  const Event& entry = log[violation.event];
  const WorkerId first = violation.breach.other;
  return evidence.conclude(
      translated("Too many inside: {} enters the critical section while all {} permits are in use.",
                 nameOf(entry.worker), entry.as<LockName>().permits),
      translated("{} entered the critical section {} while {} others were still in it. The first "
                 "of them, {}, entered {}.",
                 nameOf(entry.worker), evidence.at(violation.event), violation.breach.count,
                 nameOf(first),
                 evidence.at(evidence.latest(first, EventKind::entered).value_or(0))));
}

inline Explanation explainEntry(const EventLog& log, const Violation& violation) {
  if (log[violation.event].as<LockName>().permits > 1) return explainCrowd(log, violation);
  Evidence evidence(log, violation);
  const WorkerId second = log[violation.event].worker;
  const WorkerId first = violation.breach.other;
  std::string cause = evidence.howLockWasLost(first);
  const std::size_t began = evidence.latest(second, EventKind::began).value_or(0);
  if (evidence.latest(second, EventKind::mutexLocked, began)) {
    cause = translated("each holds the mutex of a different host");
  }
  if (cause.empty()) cause = evidence.howLockWasLost(second);
  return evidence.conclude(
      translated("Two inside: {} enters the critical section while {} is in it.", nameOf(second),
                 nameOf(first)),
      withCause(
          translated("{} entered the critical section {} while {}, who entered {}, was still in it",
                     nameOf(second), evidence.at(violation.event), nameOf(first),
                     evidence.at(evidence.latest(first, EventKind::entered).value_or(0))),
          cause));
}

inline constexpr Invariant mutualExclusion{
    .name = "mutual-exclusion",
    .title = translatable("Mutual exclusion"),
    .failure = translatable("two inside"),
    .question = translatable("Can two workers be in the critical section at once?"),
    .judge = judgeEntry,
    .explain = explainEntry};

}  // namespace locklab
