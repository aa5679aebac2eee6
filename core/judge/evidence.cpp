#include "judge/evidence.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "base/language.hpp"

namespace locklab {

std::string momentOf(const Event& event) {
  return event.step > 0 ? translated("step {}", event.step)
                        : fmt::format("{:.3f} ms", fractionalMillis(event.at));
}

namespace {

std::string takingOf(HoldLoss::How how, const std::string& taker, const std::string& owner,
                     const std::string& when) {
  if (how == HoldLoss::How::deleted)
    return translated("{} deleted {}'s lock {}", taker, owner, when);
  return how == HoldLoss::How::overwritten
             ? translated("{} overwrote {}'s lock {}", taker, owner, when)
             : translated("{} shortened {}'s lock {}", taker, owner, when);
}

}  // namespace

std::string withCause(const std::string& clause, const std::string& cause) {
  return cause.empty() ? translatedIn("a clause as a sentence", "{}.", clause)
                       : translatedIn("a clause and its cause", "{}: {}.", clause, cause);
}

Evidence::Found Evidence::latest(WorkerId worker, EventKind kind, std::size_t since) const {
  return latest([&](const Event& event) { return event.worker == worker && event.kind == kind; },
                since);
}

Evidence::Found Evidence::claimOf(WorkerId worker) const {
  const std::size_t began = latest(worker, EventKind::began).value_or(0);
  const Found created = latest(worker, EventKind::lockCreated, began);
  const bool entersNow = (*this)[at_].kind == EventKind::entered && (*this)[at_].worker == worker;
  const bool won =
      latest(worker, EventKind::entered, began) || latest(worker, EventKind::won, began);
  if (!entersNow && !won) return created;
  return std::max(created, latest(worker, EventKind::lockOverwritten, began));
}

std::size_t Evidence::commandBehind(std::size_t index) const {
  const WorkerId worker = (*this)[index].worker;
  while (index > 0 && ((*this)[index].worker != worker || !(*this)[index].isCommand())) {
    --index;
  }
  return index;
}

std::string Evidence::howLockWasLost(WorkerId worker) {
  const Found claim = claimOf(worker);
  if (!claim) return {};
  const std::string who = nameOf(worker);
  const std::string& key = (*this)[*claim].key().name;
  // With several servers it has a claim on each, made since it last slept in its acquire.
  const std::size_t attempt =
      latest([&](const Event& event) {
        return event.worker == worker && event.phase == Phase::acquire &&
               event.at <= (*this)[*claim].at &&
               (event.kind == EventKind::began || event.kind == EventKind::slept ||
                event.kind == EventKind::blocked);
      }).value_or(0);
  std::set<ServerId> claimed;
  for (std::size_t index = std::min(attempt, *claim); index < at_; ++index) {
    const Event& event = (*this)[index];
    if (const auto* loss = event.find<HoldLoss>();
        loss != nullptr && loss->owner == worker && index > *claim && !loss->unlessItWins)
      return takingOf(loss->how, nameOf(event.worker), who, at(index));
    if (!event.isAboutKey() || event.key().name != key) continue;
    if (event.worker == worker && !event.removesKey()) claimed.insert(event.keyServer());
    if (event.worker == worker || !claimed.contains(event.keyServer())) continue;
    if (std::string loss = lossAt(index, who);
        !loss.empty() && (event.removesKey() || index > *claim))
      return loss;
  }
  return {};
}

std::string Evidence::lossAt(std::size_t index, const std::string& loser) {
  const Event& event = (*this)[index];
  const std::string other = nameOf(event.worker);
  switch (event.kind) {
    case EventKind::keyExpired:
      // Live sees an expiry only when a later command finds the key gone.
      return event.step > 0 ? translated("{}'s lock expired {}", loser, at(index))
                            : translated("{}'s lock had expired", loser);
    case EventKind::keyLost:
      while (index > 0 && (*this)[index].kind != EventKind::fault) --index;
      return translated("{}'s key was lost in {} {}", loser, nounOf((*this)[index].as<Move>()),
                        at(index));
    case EventKind::keyRemoved:
      return translated("{} deleted {}'s lock {}", other, loser, at(index));
    case EventKind::lockOverwritten:
      // Joining others in a shared key takes nothing from them.
      if (const auto& members = event.as<KeyChange>().members;
          members && members->removed.empty() && members->rewritten.empty())
        return {};
      return claimOf(event.worker) == index
                 ? translated("{} overwrote {}'s lock {}", other, loser, at(index))
                 : "";
    default:
      return {};
  }
}

std::string Evidence::howLockCameBack() {
  const Found revived = latest([](const Event& event) {
    return event.kind == EventKind::keyChanged && event.worker == WorkerId::nobody &&
           holdsLocks(event.keyServer());
  });
  const Found fault = latest([&](const Event& event) {
    return event.kind == EventKind::fault && revived && event.step == (*this)[*revived].step;
  });
  if (!fault || (*this)[*fault].as<Move>().kind == MoveKind::jump) return {};
  return translated("A key that had been deleted came back in {} {}",
                    nounOf((*this)[*fault].as<Move>()), at(*fault));
}

std::size_t Evidence::lockWrittenBy(WorkerId worker) const {
  return latest([&](const Event& event) {
           return event.worker == worker &&
                  (event.writesLock() || event.kind == EventKind::mutexLocked);
         })
      .value_or(0);
}

std::string Evidence::onwardsFrom(std::size_t index) {
  cited_.push_back(index);
  return translatedIn("since when", "from {} on", momentOf((*this)[index]));
}

std::string Evidence::at(std::size_t index) {
  cited_.push_back(index);
  const Event& event = (*this)[index];
  return event.step > 0 ? translatedIn("when", "at step {}", event.step)
                        : translatedIn("when", "at {:.3f} ms", fractionalMillis(event.at));
}

Explanation Evidence::conclude(std::string headline, std::string sentence) {
  std::ranges::sort(cited_);
  cited_.erase(std::ranges::unique(cited_).begin(), cited_.end());
  return {std::move(headline), std::move(sentence), cited_};
}

}  // namespace locklab
