#pragma once

#include <fmt/format.h>

#include "judge/evidence.hpp"

namespace locklab {

inline std::optional<Breach> judgeHoldLoss(const Past& past, const Event& event) {
  if (const auto* loss = event.find<HoldLoss>(); loss != nullptr && !loss->unlessItWins)
    return Breach{loss->owner};
  if (!event.endsFailedAttempt()) return std::nullopt;
  const auto& pending = past.judgeState.pendingLosses;
  const auto own = std::ranges::find(pending, event.worker, &JudgeState::PendingLoss::taker);
  return own == pending.end() ? std::nullopt : std::optional(Breach{own->owner});
}

inline Explanation explainHoldLoss(const EventLog& log, const Violation& violation) {
  Evidence evidence(log, violation);
  const WorkerId taker = log[violation.event].worker;
  const WorkerId owner = violation.breach.other;
  const std::size_t taken = log[violation.event].kind == EventKind::holdTaken
                                ? violation.event
                                : evidence.latestOrNow([&](const Event& event) {
                                    return event.worker == taker &&
                                           event.kind == EventKind::holdTaken &&
                                           event.as<HoldLoss>().owner == owner;
                                  });
  const auto& loss = log[taken].as<HoldLoss>();
  const std::size_t began = evidence.latest(taker, EventKind::began).value_or(0);
  const bool lost = loss.unlessItWins || evidence.latest(taker, EventKind::gaveUp, began);
  const std::string cause =
      lost ? nameOf(taker) + " had not acquired the lock" : evidence.howLockWasLost(taker);
  const auto written = evidence.latest([&](const Event& event) {
    return event.worker == owner && event.writesLock() && event.key().name == loss.key;
  });
  const std::size_t command = evidence.commandBehind(taken);
  const Exchange* sent = log[command].exchange();
  const bool deleted = loss.how == HoldLoss::How::deleted;
  return evidence.conclude(
      fmt::format("Mis-delete: {} {} {}'s lock.", nameOf(taker), verbOf(loss.how), nameOf(owner)),
      fmt::format("{}'s {} {} {} the lock that {} wrote {}{}{}.", nameOf(taker),
                  sent != nullptr ? printable(sent->command.verb()) : "command",
                  evidence.at(command), deleted ? "removed" : verbOf(loss.how), nameOf(owner),
                  evidence.at(written.value_or(0)), cause.empty() ? "" : ": ", cause));
}

inline constexpr Invariant noMisDelete{
    .name = "no-mis-delete",
    .title = "Only the owner deletes",
    .failure = "mis-delete",
    .question = "Can a worker delete, overwrite or shorten another worker's lock?",
    .judge = judgeHoldLoss,
    .explain = explainHoldLoss};

}  // namespace locklab
