#include "engine/key_events.hpp"

#include <algorithm>

namespace locklab {
namespace {

/// A write of the value that is already there shows in the keys by its new TTL, or not at all.
bool writesSameString(const Event& cause, const KeyState& before, const KeyState& after) {
  const Exchange* sent = cause.exchange();
  if (sent == nullptr || after.type != "string" || before.items != after.items) return false;
  return sent->command.is("SET") || sent->command.runsScript();
}

}  // namespace

MemberChanges memberChangesOf(const KeyEdit& edit) {
  MemberChanges changes;
  Members old = edit.before ? membersOf(*edit.before) : Members{};
  const bool sameType = edit.before && edit.after && edit.before->type == edit.after->type;
  for (const auto& [name, value] : edit.after ? membersOf(*edit.after) : Members{}) {
    const auto found = std::ranges::find(old, name, &Members::value_type::first);
    if (found == old.end() || !sameType) {
      changes.added.push_back(name);
      continue;
    }
    if (found->second != value) changes.rewritten.push_back(name);
    old.erase(found);
  }
  for (auto& member : old) changes.removed.push_back(std::move(member.first));
  return changes;
}

void appendKeyEvents(const Event& cause, const ServerEdit& change, bool isLockKey,
                     std::vector<Event>& events) {
  const auto& [before, after] = change.edit;
  const bool byFault = cause.kind == EventKind::fault;
  const bool byClock = cause.kind == EventKind::clockAdvanced;
  const auto add = [&](EventKind kind, const KeyState& key,
                       std::shared_ptr<const MemberChanges> members = {}) {
    events.push_back({kind,
                      KeyChange{change.server, std::make_shared<KeyState>(key), std::move(members)},
                      byFault ? WorkerId::nobody : cause.worker, cause.phase, cause.task});
  };
  const auto addLoss = [&](const KeyState& key) {
    const EventKind otherwise = byFault ? EventKind::keyLost : EventKind::keyRemoved;
    add(byClock || change.expired ? EventKind::keyExpired : otherwise, key);
  };
  if (before && !after) addLoss(*before);
  if (!after || byClock) return;

  // A snapshot or a replica may bring back an older holder's key in place of this one.
  MemberChanges members = isLockKey || byFault ? memberChangesOf(change.edit) : MemberChanges{};
  if (byFault && before &&
      members.removed.size() + members.rewritten.size() == membersOf(*before).size()) {
    addLoss(*before);
    members = {};
  }
  const bool acquires = isLockKey && !byFault && cause.phase == Phase::acquire;
  if (acquires && before && writesSameString(cause, *before, *after)) members.rewritten = {""};
  const bool claims = acquires && members.added.size() + members.rewritten.size() > 0;
  if (!claims) members.added.clear();
  const bool kindSaysAll =
      claims ? after->type == "string" && members.removed.empty() : members == MemberChanges{};
  const EventKind claim = before ? EventKind::lockOverwritten : EventKind::lockCreated;
  add(claims ? claim : EventKind::keyChanged, *after,
      kindSaysAll ? nullptr : std::make_shared<MemberChanges>(std::move(members)));
}

}  // namespace locklab
