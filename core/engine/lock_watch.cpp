#include "engine/lock_watch.hpp"

#include "code/workload.hpp"
#include "engine/hold_loss.hpp"
#include "engine/key_events.hpp"
#include "judge/invariant.hpp"
#include "oracle/times.hpp"

namespace locklab {
namespace {

Event refusal(Probe::When when, const LockKeys& state, const JudgeState& judgeState,
              int capacity = 1) {
  WorkerId holder = judgeState.anyMutexHolder();
  for (const LockKeys::OnServer& server : state.servers) {
    for (const KeyState& key : server.keys) {
      if (holder == WorkerId::nobody) holder = judgeState.ownerOf(key.name, server.id);
    }
  }
  return {EventKind::probed, Probe{.when = when, .holder = holder, .ofSemaphore = capacity > 1}};
}

void revert(LockKeys& state, const ServerEdits& edits) {
  for (const ServerEdit& change : edits) {
    if (!holdsLocks(change.server)) continue;
    Keyspace& keys = state.on(change.server).keys;
    std::erase_if(keys, [&](const KeyState& key) { return key.name == change.edit.name(); });
    if (const auto& old = change.edit.before)
      keys.insert(std::ranges::upper_bound(keys, old->name, {}, &KeyState::name), *old);
  }
}

/// Puts a probe's holds under another's token, or a reentrant lock would take the next probe for
/// its holder.
void handOver(LockKeys& state, const std::string& token) {
  for (LockKeys::OnServer& server : state.servers) {
    ServerState other{std::move(server.keys)};
    other.rewrite([&](std::string_view text) {
      std::string renamed(text);
      for (std::size_t at = 0; (at = renamed.find(freshToken, at)) != std::string::npos;)
        renamed.replace(at, freshToken.size(), token);
      return renamed;
    });
    server.keys = std::move(other.keys);
  }
}

/// A SET of the value and TTL that are already there changes no key, but is a write.
void addUnseenSet(const Event& cause, const KeySource& source, ServerEdits& edits) {
  const Exchange* sent = cause.exchange();
  if (sent == nullptr || !edits.empty() || !sent->command.is("SET") || sent->reply != "OK") return;
  const std::string_view name = sent->command.words().at(1);
  for (const KeyState& key :
       source.keysOn(sent->server, name, [&](auto other) { return other == name; }))
    edits.push_back({sent->server, {key, key}});
}

}  // namespace

LockWatch::LockWatch(const Settings& settings, LockProbe& probe, std::string keyPrefix)
    : settings_(&settings),
      probe_(&probe),
      keyPrefix_(std::move(keyPrefix)),
      judgesLeftovers_(judgedIn(settings)[indexOf(InvariantId::noLeftoverLock)]),
      canBeAcquired_(settings.workload->version.usesLock) {
  // A probe later on needs a healthy replica's answer to WAIT, too.
  if (canBeAcquired_ && (!settings.lock->isBuiltIn() || settings.lock->traits.needsReplica))
    rehearse();
  if (canBeAcquired_ && settings.permits > 1) {
    LockKeys state = noKeys();
    Admission last{};
    capacity_ = std::max(1, holdersAdmitted(state, settings.permits, last));
  }
}

LockKeys LockWatch::noKeys() const {
  LockKeys state{std::string(lockKeyName)};
  for (int number = 1; number <= settings_->lock->traits.servers; ++number)
    state.servers.push_back({lockServer(number)});
  return state;
}

/// Fresh workers acquire one after another, and keep what they get.
int LockWatch::holdersAdmitted(LockKeys& state, int most, Admission& last) {
  int holders = 0;
  while (holders < most && (last = probe_->attempt(state)) == Admission::admitted) {
    if (++holders < most) handOver(state, "other" + std::to_string(holders));
  }
  return holders;
}

/// A semaphore is free only if all of its permits are.
Admission LockWatch::admissionOfAll(LockKeys state, Millis wait) {
  if (wait > Millis{}) probe_->wait(state, wait);
  Admission last = Admission::admitted;
  holdersAdmitted(state, capacity_, last);
  return last;
}

bool LockWatch::isFree(std::string_view lockKey, const KeySource& source) {
  return probe_->admissionAfter(keysOf(lockNameOf(lockKey), source), {}) == Admission::admitted;
}

void LockWatch::rehearse() {
  LockKeys held = noKeys();
  canBeAcquired_ = probe_->attempt(held) == Admission::admitted;
  handOver(held, "other");
  const Keyspace keys = held.on(ServerId::lock).keys;
  if (!canBeAcquired_ || keys.size() < 2 || probe_->admissionAfter(held, {}) != Admission::refused)
    return;
  for (const KeyState& key : keys) {
    LockKeys alone = held;
    LockKeys without = held;
    for (LockKeys::OnServer& server : alone.servers) server.keys = {key};
    for (LockKeys::OnServer& server : without.servers) std::erase(server.keys, key);
    const auto changesNothing = [&](Millis wait) {
      return probe_->admissionAfter(without, wait) == probe_->admissionAfter(held, wait);
    };
    if (probe_->admissionAfter(alone, {}) == Admission::admitted &&
        std::ranges::all_of(momentsOf(held, settings_->lease), changesNothing))
      sideKeys_.insert(key.name);
  }
}

bool LockWatch::isLockKey(ServerId server, std::string_view key) const {
  if (!holdsLocks(server) || !mayBeLockKey(*settings_, key, keyPrefix_)) return false;
  std::string asRehearsed(key);
  if (const std::string_view ofId = lockOfIdIn(*settings_, key); !ofId.empty())
    asRehearsed.replace(ofId.data() - key.data(), ofId.size(), lockKeyName);
  return !sideKeys_.contains(asRehearsed);
}

std::string LockWatch::lockNameOf(std::string_view key) const {
  const std::string_view ofId = lockOfIdIn(*settings_, key);
  return std::string(ofId.empty() ? lockKeyName : ofId);
}

LockKeys LockWatch::keysOf(std::string lockName, const KeySource& source) const {
  const std::string start = settings_->lock->isBuiltIn() ? keyPrefix_ + lockName : "";
  const auto belongs = [&](std::string_view key) {
    const std::string_view ofId = lockOfIdIn(*settings_, key);
    return (ofId.empty() || ofId == lockName) && mayBeLockKey(*settings_, key, keyPrefix_);
  };
  LockKeys state{.workerClock = source.clock()};
  for (int number = 1; number <= source.conditions().layout.lockServers; ++number) {
    const ServerId server = lockServer(number);
    // Every built-in lock's keys begin with its name, which is index enough.
    Keyspace keys =
        index_ && start.empty() ? index_(server, lockName) : source.keysOn(server, start, belongs);
    state.servers.push_back({server, std::move(keys), source.clockOf(server)});
  }
  state.lockName = std::move(lockName);
  return state;
}

std::set<std::string> LockWatch::locksWithKeys(const KeySource& source) const {
  std::set<std::string> names;
  for (int number = 1; number <= source.conditions().layout.lockServers; ++number) {
    source.keysOn(lockServer(number), "", [&](std::string_view key) {
      if (mayBeLockKey(*settings_, key, keyPrefix_)) names.insert(lockNameOf(key));
      return false;
    });
  }
  return names;
}

std::vector<Event> LockWatch::eventsOf(const Event& cause, ServerEdits edits,
                                       const KeySource& source, const JudgeState& judgeState) {
  addUnseenSet(cause, source, edits);
  std::vector<Event> events;
  std::vector<Event> losses;
  for (const ServerEdit& change : edits) {
    const bool ofLock = isLockKey(change.server, change.edit.name());
    appendKeyEvents(cause, change, ofLock, events);
    if (!ofLock || !cause.isCommand()) continue;
    const auto before = [&] {
      LockKeys state = keysOf(lockNameOf(change.edit.name()), source);
      revert(state, edits);
      return state;
    };
    for (HoldLoss& loss : HoldLossFinder(*probe_, judgeState, settings_->lease)
                              .lossesTo(cause, change, source, before)) {
      // One command is one mis-delete, however many of the owner's keys it takes.
      const auto same = [&](const Event& known) {
        return known.as<HoldLoss>().owner == loss.owner;
      };
      if (std::ranges::none_of(losses, same))
        losses.push_back(
            {EventKind::holdTaken, std::move(loss), cause.worker, cause.phase, cause.task});
    }
  }
  std::ranges::move(losses, std::back_inserter(events));
  return events;
}

std::vector<Event> LockWatch::probeAtRest(const LockUse& use, std::string_view released,
                                          const KeySource& source, const JudgeState& judgeState) {
  if (!judgesLeftovers_ || !canBeAcquired_ || use.anyoneCrashed ||
      !source.conditions().lockServersAreUp())
    return {};
  if (use.users.empty() && judgeState.anyMutexHolder() != WorkerId::nobody)
    return {refusal(Probe::When::atRest, {}, judgeState)};
  std::vector<Event> events;
  for (const std::string& name :
       released.empty() ? locksWithKeys(source) : std::set{lockNameOf(released)}) {
    if (use.users.contains(keyPrefix_ + name)) continue;
    const LockKeys state = keysOf(name, source);
    // A key that names no id may be that of any lock that is in use.
    const bool mayBeInUse =
        !use.users.empty() && std::ranges::any_of(state.servers, [&](const auto& server) {
          return std::ranges::any_of(server.keys, [&](const KeyState& key) {
            return lockOfIdIn(*settings_, key.name).empty() && isLockKey(server.id, key.name);
          });
        });
    if (state.empty() || mayBeInUse || admissionOfAll(state, {}) != Admission::refused) continue;
    events.push_back(refusal(Probe::When::atRest, state, judgeState, capacity_));
    if (isKeptAlive(state)) events.push_back(refusal(Probe::When::whileTrying, state, judgeState));
  }
  return events;
}

std::vector<Event> LockWatch::probeAfterEnd(WorkerId ended, const KeySource& source,
                                            const JudgeState& judgeState) {
  const std::vector<JudgeState::Hold> holds =
      canBeAcquired_ ? judgeState.writtenBy(ended) : std::vector<JudgeState::Hold>{};
  if (holds.empty()) return {};
  // The others are still at work, and will remove what is theirs.
  LockKeys state = keysOf(lockNameOf(holds.back().key), source);
  for (LockKeys::OnServer& server : state.servers) {
    keepMembers(server.keys, [&](const std::string& key, const auto& member) {
      return std::ranges::count(holds, JudgeState::Hold{server.id, key, member.first, ended}) > 0;
    });
  }
  if (!isKeptAlive(std::move(state))) return {};
  return {{EventKind::probed, Probe{Probe::When::whileTrying, false, ended}}};
}

/// Whether the lock would come free if left alone, but not while someone tries for it just in time.
bool LockWatch::isKeptAlive(LockKeys state) {
  constexpr int mostExtensions = 100;
  std::set<std::string> seen;
  for (int extensions = 0; extensions < mostExtensions; ++extensions) {
    const std::vector<Millis> moments = momentsOf(state, settings_->lease);
    const auto free = std::ranges::find_if(moments, [&](Millis wait) {
      return probe_->admissionAfter(state, wait) != Admission::refused;
    });
    if (free == moments.begin()) return false;
    if (free == moments.end()) return extensions > 0;
    const Millis lastChance = *std::prev(free);
    probe_->wait(state, lastChance);
    if (probe_->attempt(state) != Admission::refused ||
        probe_->admissionAfter(state, *free - lastChance) != Admission::refused)
      return false;
    if (!seen.insert(state.fingerprint()).second) break;
  }
  return true;
}

std::vector<Event> LockWatch::probeAfterTimers(bool renewed, const KeySource& source,
                                               const JudgeState& judgeState) {
  if (!canBeAcquired_) return {};
  if (judgeState.anyMutexHolder() != WorkerId::nobody)
    return {refusal(Probe::When::afterTimers, {}, judgeState)};
  const std::set<std::string> names = locksWithKeys(source);
  for (const std::string& name : names) {
    const LockKeys state = keysOf(name, source);
    const Millis wait = renewed ? Millis{} : momentsOf(state, settings_->lease).back();
    if (admissionOfAll(state, wait) != Admission::admitted)
      return {refusal(Probe::When::afterTimers, state, judgeState, capacity_)};
  }
  if (names.empty()) return {};
  return {{EventKind::probed, Probe{Probe::When::afterTimers, true}}};
}

}  // namespace locklab
