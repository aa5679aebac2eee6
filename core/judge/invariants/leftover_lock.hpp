#pragma once

#include "base/language.hpp"
#include "judge/evidence.hpp"

namespace locklab {

inline std::optional<Breach> judgeProbeAtRest(const Past& /*past*/, const Event& event) {
  const auto* probe = event.find<Probe>();
  if (probe == nullptr || probe->when != Probe::When::atRest || probe->admitted)
    return std::nullopt;
  return Breach{probe->holder};
}

inline Explanation explainLeftover(const EventLog& log, const Violation& violation) {
  Evidence evidence(log, violation);
  if (log[violation.event].as<Probe>().ofSemaphore) {
    return evidence.conclude(translated("Leftover permit: a permit is taken, and nobody holds it."),
                             translated("Nobody was using the semaphore {}, yet fresh workers "
                                        "could not take all of its permits.",
                                        evidence.at(violation.event)));
  }
  WorkerId holder = violation.breach.other;
  const std::string revival = holder == WorkerId::nobody ? evidence.howLockCameBack() : "";
  // A release that writes to the key, as a count does, ends the hold and may still leave the key.
  if (const auto write = evidence.latest(std::mem_fn(&Event::writesLock));
      write && holder == WorkerId::nobody && revival.empty())
    holder = log[*write].worker;
  const std::string refusal =
      translated("nobody was using the lock {}, yet a fresh worker could not acquire it",
                 evidence.at(violation.event));
  if (holder == WorkerId::nobody) {
    return evidence.conclude(translated("Leftover lock: the lock is taken, and nobody holds it."),
                             revival.empty() ? translated("A key was left behind: {}.", refusal)
                                             : withCause(revival, refusal));
  }
  const std::size_t written = evidence.lockWrittenBy(holder);
  if (log[evidence.commandBehind(written)].kind == EventKind::ranLate) {
    return evidence.conclude(
        translated("Leftover lock: a late request of {}'s has taken the lock.", nameOf(holder)),
        translated("{0}'s request was held up, and wrote the lock only {1}, when {0} had stopped "
                   "waiting for its reply. Nobody was using the lock {2}, yet a fresh worker could "
                   "not acquire it.",
                   nameOf(holder), evidence.at(written), evidence.at(violation.event)));
  }
  const auto ofHolder = [&](EventKind kind) { return evidence.latest(holder, kind, written); };
  const bool won = ofHolder(EventKind::entered).has_value() || !ofHolder(EventKind::gaveUp);
  const auto release = evidence.latest(
      [&](const Event& event) {
        return event.worker == holder && event.isAction() && event.phase == Phase::release;
      },
      written);
  const std::string who = nameOf(holder);
  const std::string when = evidence.at(written);
  std::string history = translated("{} took the lock {} and never released it", who, when);
  if (!won) {
    history = translated("{} wrote the lock {} and gave up {} without removing it", who, when,
                         evidence.at(ofHolder(EventKind::gaveUp).value_or(written)));
  } else if (release) {
    history = translated("{} took the lock {} and its release {} did not free it", who, when,
                         evidence.at(*release));
  }
  return evidence.conclude(
      translated("Leftover lock: {} is done, and its lock is still there.", who),
      withCause(history, refusal));
}

inline constexpr Invariant noLeftoverLock{
    .name = "no-leftover-lock",
    .title = translatable("Release frees the lock"),
    .failure = translatable("leftover lock"),
    .question = translatable("With no crash, can the lock stay taken while nobody is using it?"),
    .judge = judgeProbeAtRest,
    .explain = explainLeftover};

}  // namespace locklab
