#pragma once

#include <fmt/format.h>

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
      keptAlive
          ? fmt::format(
                "each failed attempt extends the lock, so a fresh worker that kept "
                "trying from {} on never acquired",
                evidence.at(violation.event).substr(std::string_view("at ").size()))
          : fmt::format("after every timer had run, a fresh worker still could not acquire {}",
                        evidence.at(violation.event));
  if (holder == WorkerId::nobody) {
    if (const std::string revival = evidence.howLockCameBack(); !revival.empty()) {
      return evidence.conclude("Stuck: a released lock is back, and has no holder.",
                               fmt::format("{}: {}.", revival, refusal));
    }
    return evidence.conclude("Stuck: nobody can take the lock.",
                             fmt::format("No worker holds the lock key, yet {}.", refusal));
  }
  const std::size_t taken = evidence.lockWrittenBy(holder);
  const auto crash = evidence.latest(holder, EventKind::crashed);
  const auto end = crash ? crash : evidence.latest(holder, EventKind::finished);
  if (const auto lingers = evidence.latest(holder, EventKind::lingers); lingers && !end) {
    return evidence.conclude(
        fmt::format("Stuck: {}'s watchdog keeps the lock for ever.", nameOf(holder)),
        fmt::format("{} took the lock {} and never released it. Its watchdog was still renewing it "
                    "{}, a whole TTL after its work, and a fresh worker could not acquire {}.",
                    nameOf(holder), evidence.at(taken), evidence.at(*lingers),
                    evidence.at(violation.event)));
  }
  std::string then = keptAlive ? "was done with it" : "waits for ever";
  if (end) then = fmt::format("{} {}", crash ? "crashed" : "ended", evidence.at(*end));
  return evidence.conclude(fmt::format("Stuck: {}'s lock stays {}.", nameOf(holder),
                                       keptAlive ? "for as long as others try for it" : "for ever"),
                           fmt::format("{} took the lock {} and {} with it still there: {}.",
                                       nameOf(holder), evidence.at(taken), then, refusal));
}

inline constexpr Invariant noStuckLock{
    .name = "no-stuck-lock",
    .title = "Lock is freed in the end",
    .failure = "stuck lock",
    .question = "Can a worker end and leave its lock behind for ever (a deadlock)?",
    .judge = judgeProbe,
    .explain = explainProbe};

}  // namespace locklab
