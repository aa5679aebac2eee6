#include "engine/hold_loss.hpp"

#include <algorithm>

#include "engine/key_events.hpp"

namespace locklab {
namespace {

using Member = Members::value_type;

std::string valueIn(const KeyState& key, const std::string& member) {
  const Members members = membersOf(key);
  const auto found = std::ranges::find(members, member, &Member::first);
  return found == members.end() ? "" : found->second;
}

/// A count that goes up or down, or a text that grows, still has the holder's part in it. A number
/// as large as a time is no count.
bool stillContains(const std::string& value, const std::string& old) {
  const auto isCount = [](const std::string& text) {
    constexpr std::int64_t earliestTime = 100'000'000;
    return std::abs(parseInteger(text).value_or(earliestTime)) < earliestTime;
  };
  return (isCount(value) && isCount(old)) || value.find(old) != std::string::npos;
}

/// Of two equal members of a list, a worker has removed its own.
MemberChanges withoutOwnRemovals(MemberChanges members, const std::vector<JudgeState::Hold>& holds,
                                 WorkerId remover) {
  for (const JudgeState::Hold& hold : holds) {
    const auto own = std::ranges::find(members.removed, hold.member);
    if (hold.worker == remover && own != members.removed.end()) members.removed.erase(own);
  }
  return members;
}

}  // namespace

std::vector<HoldLossFinder::Harm> HoldLossFinder::harmsOf(WorkerId taker,
                                                          const ServerEdit& change) const {
  const auto& [before, after] = change.edit;
  if (!before) return {};
  const auto won = judgeState_->holdsOn(change.server, before->name);
  std::vector<JudgeState::Hold> holds(won.begin(), won.end());
  std::ranges::copy_if(judgeState_->attempts, std::back_inserter(holds),
                       [&](const JudgeState::Hold& hold) {
                         return hold.server == change.server && hold.key == before->name;
                       });
  if (std::ranges::count(holds, taker, &JudgeState::Hold::worker) == std::ssize(holds)) return {};

  const MemberChanges members = withoutOwnRemovals(memberChangesOf(change.edit), holds, taker);
  const bool shortens = after && after->ttl && *after->ttl < before->ttl.value_or(Millis::max());
  std::vector<Harm> harms;
  for (std::size_t index = 0; index < holds.size(); ++index) {
    const JudgeState::Hold& hold = holds[index];
    const bool removed = std::ranges::count(members.removed, hold.member) > 0;
    const bool rewritten = after && std::ranges::count(members.rewritten, hold.member) > 0;
    if (hold.worker == taker || !(removed || rewritten || shortens)) continue;
    auto harm = std::ranges::find(harms, hold.worker, &Harm::owner);
    if (harm == harms.end()) harm = harms.insert(harm, {hold.worker, index < won.size()});
    harm->touched.push_back(hold.member);
    if (shortens) harm->shorterTtl = after->ttl;
    if (!removed && !rewritten) continue;
    harm->how =
        removed && members.added.empty() ? HoldLoss::How::deleted : HoldLoss::How::overwritten;
    if (rewritten && stillContains(valueIn(*after, hold.member), valueIn(*before, hold.member))) {
      harm->recounted.emplace_back(hold.member, valueIn(*after, hold.member));
    } else {
      harm->gone.push_back(hold.member);
    }
  }
  return harms;
}

bool HoldLossFinder::freesSooner(const Harm& harm, const std::string& key, const LockKeys& before,
                                 std::optional<ServerId> only) {
  LockKeys after = before;
  for (LockKeys::OnServer& server : after.servers) {
    if (server.id != only.value_or(server.id)) continue;
    keepMembers(server.keys, [&](const std::string& name, Member& member) {
      if (name != key) return true;
      const auto recount = std::ranges::find(harm.recounted, member.first, &Member::first);
      if (recount != harm.recounted.end()) member = *recount;
      return std::ranges::count(harm.gone, member.first) == 0;
    });
    for (KeyState& each : server.keys) {
      if (each.name == key && harm.shorterTtl) each.ttl = harm.shorterTtl;
    }
  }
  const bool onlyRemoves = harm.gone.size() == harm.touched.size();
  return std::ranges::any_of(onlyRemoves ? std::vector{Millis{}} : momentsOf(after, lease_),
                             [&](Millis wait) {
                               return probe_->admissionAfter(before, wait) == Admission::refused &&
                                      probe_->admissionAfter(after, wait) == Admission::admitted;
                             });
}

bool HoldLossFinder::keptOthersOut(const Harm& harm, const ServerEdit& change,
                                   const LockKeys& before) {
  const std::string& key = change.edit.name();
  if (freesSooner(harm, key, before, change.server)) return true;
  // A place in a queue, or a loser's mark, counts only where it is all that keeps others out.
  if (!harm.ownerHasWon) return false;

  // Something else may keep them out too: a waiter, the owner's other keys, or the other servers of
  // a majority. So look at the owner's holds alone, as if every server had them.
  LockKeys alone = before;
  Keyspace own = alone.on(change.server).keys;
  keepMembers(own, [&](const std::string& name, const Member& member) {
    return std::ranges::count(judgeState_->holdsOn(change.server, name),
                              JudgeState::Hold{change.server, name, member.first, harm.owner}) > 0;
  });
  for (LockKeys::OnServer& server : alone.servers) server.keys = own;
  if (probe_->admissionAfter(alone, {}) != Admission::refused) return false;
  if (freesSooner(harm, key, alone, std::nullopt)) return true;

  keepMembers(own, [&](const std::string& name, const Member& member) {
    return name == key && std::ranges::count(harm.touched, member.first) > 0;
  });
  for (LockKeys::OnServer& server : alone.servers) server.keys = own;
  return freesSooner(harm, key, alone, std::nullopt);
}

std::vector<HoldLoss> HoldLossFinder::lossesTo(const Event& command, const ServerEdit& change,
                                               const KeySource& source,
                                               const std::function<LockKeys()>& lockKeysBefore) {
  std::vector<HoldLoss> losses;
  for (const Harm& harm : harmsOf(command.worker, change)) {
    const auto& before = change.edit.before;
    if (harm.shorterTtl && harm.gone.size() < harm.touched.size() && before && before->ttl)
      source.needExactTtls();
    if (!keptOthersOut(harm, change, lockKeysBefore())) continue;
    const bool writesOver = command.kind == EventKind::command && command.phase == Phase::acquire &&
                            harm.how != HoldLoss::How::deleted;
    losses.push_back({harm.owner, harm.how, writesOver, change.server, change.edit.name()});
  }
  return losses;
}

}  // namespace locklab
