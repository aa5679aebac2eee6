#pragma once

#include "base/language.hpp"
#include "judge/evidence.hpp"

namespace locklab {

inline std::optional<Breach> judgeProbeWhileWaiting(const Past& /*past*/, const Event& event) {
  const auto* probe = event.find<Probe>();
  if (probe == nullptr || probe->when != Probe::When::whileWaiting) return std::nullopt;
  return Breach{probe->waiter};
}

inline Explanation explainMissedWakeUp(const EventLog& log, const Violation& violation) {
  Evidence evidence(log, violation);
  const std::string waiter = nameOf(violation.breach.other);
  const std::size_t release = evidence.commandBehind(evidence.latestOrNow(
      [](const Event& event) { return event.isAboutKey() && event.phase == Phase::release; }));
  const std::size_t wait = evidence.latestOrNow([&](const Event& event) {
    return event.worker == violation.breach.other && event.kind == EventKind::blocked;
  });
  const std::string holder = nameOf(log[release].worker);
  return evidence.conclude(
      translated("Missed wake-up: the lock is free, and {} still waits for a signal.", waiter),
      wait < release
          ? translated(
                "{0} began to wait {1}. {2} released the lock {3}, but no signal reached {0}.",
                waiter, evidence.at(wait), holder, evidence.at(release))
          : translated("{2} released the lock {3}. {0} began to wait only {1}, and no signal was "
                       "left for it.",
                       waiter, evidence.at(wait), holder, evidence.at(release)));
}

inline constexpr Invariant noMissedWakeUp{
    .name = "no-missed-wake-up",
    .title = translatable("Release wakes a waiter"),
    .failure = translatable("missed wake-up"),
    .question =
        translatable("After a release, can every waiter stay blocked although the lock is free?"),
    .judge = judgeProbeWhileWaiting,
    .explain = explainMissedWakeUp};

}  // namespace locklab
