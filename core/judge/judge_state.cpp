#include "judge/judge_state.hpp"

#include <algorithm>

namespace locklab {
namespace {

using Hold = JudgeState::Hold;

auto placeOf(const Hold& hold) {
  return std::pair<ServerId, std::string_view>(hold.server, hold.key);
}

/// In order, so that the checker's states do not differ by who came first.
void insert(std::vector<Hold>& holds, const Hold& hold) {
  holds.insert(std::ranges::upper_bound(holds, placeOf(hold), {}, placeOf), hold);
}

/// A list may have the same member twice, so only one goes, and the worker's own first.
void dropMember(JudgeState& judgeState, const Hold& gone) {
  const auto same = [&](const Hold& hold) {
    return placeOf(hold) == placeOf(gone) && hold.member == gone.member;
  };
  std::erase_if(judgeState.rewrites, same);
  for (const bool ownOnly : {true, false}) {
    const auto fits = [&](const Hold& hold) { return ownOnly ? hold == gone : same(hold); };
    const auto onKey = std::ranges::equal_range(judgeState.holds, placeOf(gone), {}, placeOf);
    if (const auto found = std::ranges::find_if(onKey, fits); found != onKey.end()) {
      judgeState.holds.erase(found);
      return;
    }
    if (const auto found = std::ranges::find_if(judgeState.attempts, fits);
        found != judgeState.attempts.end()) {
      judgeState.attempts.erase(found);
      return;
    }
  }
}

void dropKey(JudgeState& judgeState, const Hold& gone) {
  const auto onKey = std::ranges::equal_range(judgeState.holds, placeOf(gone), {}, placeOf);
  judgeState.holds.erase(onKey.begin(), onKey.end());
  for (auto* holds : {&judgeState.attempts, &judgeState.rewrites})
    std::erase_if(*holds, [&](const Hold& hold) { return placeOf(hold) == placeOf(gone); });
}

void applyToKey(JudgeState& judgeState, const Event& event) {
  const auto& change = event.as<KeyChange>();
  if (!holdsLocks(change.server)) return;
  const auto holdOf = [&](const std::string& member) {
    return Hold{change.server, change.key->name, member, event.worker};
  };
  if (event.removesKey()) {
    dropKey(judgeState, holdOf(""));
    return;
  }
  MemberChanges whole;
  if (event.writesLock())
    (event.kind == EventKind::lockCreated ? whole.added : whole.rewritten) = {""};
  const MemberChanges& members = change.members ? *change.members : whole;
  for (const std::string& member : members.removed) dropMember(judgeState, holdOf(member));
  if (!event.writesLock()) {
    // A holder may renew its hold, or count down in it. Any other write ends it.
    const bool isInside =
        std::ranges::count(judgeState.inside, event.worker, &JudgeState::Holder::worker) > 0;
    if (isInside && judgeState.ownerOf(event) == event.worker) return;
    for (const std::string& member : members.rewritten) dropMember(judgeState, holdOf(member));
    return;
  }
  for (const std::string& member : members.added) insert(judgeState.attempts, holdOf(member));
  for (const std::string& member : members.rewritten) {
    if (std::ranges::count(judgeState.rewrites, holdOf(member)) == 0)
      insert(judgeState.rewrites, holdOf(member));
  }
}

std::vector<Hold> takeThoseOf(WorkerId worker, std::vector<Hold>& holds) {
  const auto own =
      std::ranges::stable_partition(holds, [&](const Hold& hold) { return hold.worker != worker; });
  std::vector<Hold> taken(own.begin(), own.end());
  holds.erase(own.begin(), own.end());
  return taken;
}

void endAttempt(JudgeState& judgeState, WorkerId worker, bool won) {
  std::erase_if(judgeState.pendingLosses, [&](const auto& loss) { return loss.taker == worker; });
  const std::vector<Hold> rewritten = takeThoseOf(worker, judgeState.rewrites);
  if (!won) return;
  for (const Hold& hold : rewritten) dropMember(judgeState, hold);
  for (const std::vector<Hold>& gained : {takeThoseOf(worker, judgeState.attempts), rewritten}) {
    for (const Hold& hold : gained) insert(judgeState.holds, hold);
  }
}

void applyToMutexes(std::vector<WorkerId>& holders, const Event& event) {
  if (event.kind == EventKind::mutexLocked) {
    const int host = event.as<Host>().number;
    holders.resize(std::max<std::size_t>(holders.size(), host + 1), WorkerId::nobody);
    holders[host] = event.worker;
  } else {
    std::ranges::replace(holders, event.worker, WorkerId::nobody);
    while (!holders.empty() && holders.back() == WorkerId::nobody) holders.pop_back();
  }
}

}  // namespace

void JudgeState::apply(const Event& event) {
  if (event.isAboutKey()) applyToKey(*this, event);
  if (event.endsFailedAttempt()) endAttempt(*this, event.worker, false);
  switch (event.kind) {
    case EventKind::entered:
      inside.push_back({event.as<LockName>().text, event.worker});
      [[fallthrough]];
    case EventKind::won:
      endAttempt(*this, event.worker, true);
      break;
    case EventKind::crashed:
      endAttempt(*this, event.worker, false);
      [[fallthrough]];
    case EventKind::left:
      std::erase_if(inside, [&](const Holder& holder) { return holder.worker == event.worker; });
      break;
    case EventKind::holdTaken:
      if (const PendingLoss loss{event.worker, event.as<HoldLoss>().owner};
          event.as<HoldLoss>().unlessItWins && std::ranges::count(pendingLosses, loss) == 0)
        pendingLosses.push_back(loss);
      break;
    case EventKind::mutexLocked:
    case EventKind::mutexUnlocked:
      applyToMutexes(mutexHolders, event);
      break;
    default:
      break;
  }
}

std::span<const Hold> JudgeState::holdsOn(ServerId server, std::string_view key) const {
  return std::ranges::equal_range(holds, std::pair(server, key), {}, placeOf);
}

std::vector<Hold> JudgeState::writtenBy(WorkerId worker) const {
  std::vector<Hold> own;
  for (const auto* list : {&holds, &attempts})
    std::ranges::copy_if(*list, std::back_inserter(own),
                         [&](const Hold& hold) { return hold.worker == worker; });
  return own;
}

WorkerId JudgeState::ownerOf(std::string_view key, ServerId server) const {
  if (const auto won = holdsOn(server, key); !won.empty()) return won.front().worker;
  const auto found = std::ranges::find(attempts, std::pair(server, key), placeOf);
  return found == attempts.end() ? WorkerId::nobody : found->worker;
}

WorkerId JudgeState::anyOwner() const {
  if (!holds.empty()) return holds.front().worker;
  return attempts.empty() ? anyMutexHolder() : attempts.front().worker;
}

WorkerId JudgeState::mutexHolder(int host) const {
  return host < std::ssize(mutexHolders) ? mutexHolders[host] : WorkerId::nobody;
}

WorkerId JudgeState::anyMutexHolder() const {
  return mutexHolders.empty() ? WorkerId::nobody : mutexHolders.back();
}

}  // namespace locklab
