#pragma once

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

struct HoldLossWording {
  const char* headline;
  const char* clause;
};

inline HoldLossWording wordingOf(HoldLoss::How how) {
  if (how == HoldLoss::How::deleted) {
    return {translatable("Mis-delete: {} deleted {}'s lock."),
            translatable("{}'s {} {} removed the lock that {} wrote {}")};
  }
  if (how == HoldLoss::How::overwritten) {
    return {translatable("Mis-delete: {} overwrote {}'s lock."),
            translatable("{}'s {} {} overwrote the lock that {} wrote {}")};
  }
  return {translatable("Mis-delete: {} shortened {}'s lock."),
          translatable("{}'s {} {} shortened the lock that {} wrote {}")};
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
  const std::string cause = lost ? translated("{} had not acquired the lock", nameOf(taker))
                                 : evidence.howLockWasLost(taker);
  const auto written = evidence.latest([&](const Event& event) {
    return event.worker == owner && event.writesLock() && event.key().name == loss.key;
  });
  const std::size_t command = evidence.commandBehind(taken);
  const Exchange* sent = log[command].exchange();
  const HoldLossWording wording = wordingOf(loss.how);
  const std::string verb = sent != nullptr
                               ? printable(sent->command.verb())
                               : translatedIn("in place of a command's name", "command");
  return evidence.conclude(
      translated(wording.headline, nameOf(taker), nameOf(owner)),
      withCause(translated(wording.clause, nameOf(taker), verb, evidence.at(command), nameOf(owner),
                           evidence.at(written.value_or(0))),
                cause));
}

inline constexpr Invariant noMisDelete{
    .name = "no-mis-delete",
    .title = translatable("Only the owner deletes"),
    .failure = translatable("mis-delete"),
    .question = translatable("Can a worker delete, overwrite or shorten another worker's lock?"),
    .judge = judgeHoldLoss,
    .explain = explainHoldLoss};

}  // namespace locklab
