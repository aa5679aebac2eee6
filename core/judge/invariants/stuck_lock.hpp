#pragma once

#include "base/language.hpp"
#include "judge/evidence.hpp"

namespace locklab {

inline std::optional<Breach> judgeProbe(const Past& /*past*/, const Event& event) {
  const auto* probe = event.find<Probe>();
  if (probe == nullptr || probe->when == Probe::When::atRest || probe->admitted)
    return std::nullopt;
  return Breach{probe->holder};
}

inline Explanation explainProbe(const EventLog& log, const Violation& violation) {
  Evidence evidence(log, violation);
  if (log[violation.event].as<Probe>().ofSemaphore) {
    return evidence.conclude(
        translated("Stuck: a permit stays taken for ever."),
        translated(
            "After every timer had run, fresh workers still could not take all of the permits {}.",
            evidence.at(violation.event)));
  }
  const WorkerId holder = violation.breach.other;
  const bool keptAlive = log[violation.event].as<Probe>().when == Probe::When::whileTrying;
  const std::string refusal =
      keptAlive ? translated(
                      "each failed attempt extends the lock, so a fresh worker that kept "
                      "trying {} never acquired",
                      evidence.onwardsFrom(violation.event))
                : translated("after every timer had run, a fresh worker still could not acquire {}",
                             evidence.at(violation.event));
  if (holder == WorkerId::nobody) {
    if (const std::string revival = evidence.howLockCameBack(); !revival.empty()) {
      return evidence.conclude(translated("Stuck: a released lock is back, and has no holder."),
                               withCause(revival, refusal));
    }
    return evidence.conclude(translated("Stuck: nobody can take the lock."),
                             translated("No worker holds the lock key, yet {}.", refusal));
  }
  const std::size_t taken = evidence.lockWrittenBy(holder);
  const auto crash = evidence.latest(holder, EventKind::crashed);
  const auto end = crash ? crash : evidence.latest(holder, EventKind::finished);
  if (const auto lingers = evidence.latest(holder, EventKind::lingers); lingers && !end) {
    return evidence.conclude(
        translated("Stuck: {}'s watchdog keeps the lock for ever.", nameOf(holder)),
        translated("{} took the lock {} and never released it. Its watchdog was still renewing it "
                   "{}, a whole TTL after its work, and a fresh worker could not acquire {}.",
                   nameOf(holder), evidence.at(taken), evidence.at(*lingers),
                   evidence.at(violation.event)));
  }
  const std::string who = nameOf(holder);
  const std::string when = evidence.at(taken);
  std::string history =
      keptAlive
          ? translated("{} took the lock {} and was done with it with it still there", who, when)
          : translated("{} took the lock {} and waits for ever with it still there", who, when);
  if (end) {
    history = crash ? translated("{} took the lock {} and crashed {} with it still there", who,
                                 when, evidence.at(*end))
                    : translated("{} took the lock {} and ended {} with it still there", who, when,
                                 evidence.at(*end));
  }
  return evidence.conclude(
      keptAlive ? translated("Stuck: {}'s lock stays for as long as others try for it.", who)
                : translated("Stuck: {}'s lock stays for ever.", who),
      withCause(history, refusal));
}

inline constexpr Invariant noStuckLock{
    .name = "no-stuck-lock",
    .title = translatable("Lock is freed in the end"),
    .failure = translatable("stuck lock"),
    .question = translatable("Can a worker end and leave its lock behind for ever (a deadlock)?"),
    .judge = judgeProbe,
    .explain = explainProbe};

}  // namespace locklab
