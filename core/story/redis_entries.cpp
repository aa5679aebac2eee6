#include "story/redis_entries.hpp"

#include <set>

#include "base/language.hpp"
#include "code/lock.hpp"
#include "code/workload.hpp"
#include "story/wording.hpp"

namespace locklab {
namespace {

constexpr std::size_t mostEntriesOfAServer = 100;

/// A lock file may keep its lock under another name than the one that it is given.
bool usesPlainKey(const Run& run) {
  return run.settings.lock->isBuiltIn() || std::ranges::any_of(run.events, [](const Event& event) {
           return event.writesLock() && event.key().name == lockKeyName;
         });
}

RedisEntry entryFor(const KeyView& key, const Moment& moment) {
  const KeyView* old = moment.before.keyOn(key.server, key.state->name);
  RedisEntry entry{.name = printable(key.state->name),
                   .value = shortened(key.state->valueText(), 200),
                   .writer = key.writer,
                   .changed = old == nullptr || old->state != key.state};
  const bool written = key.writer != WorkerId::nobody;
  if (const auto lease = key.state->ttl; lease && key.deadline) {
    const Instant left = *key.deadline - moment.scene.now;
    entry.remark = written ? translated("{} wrote it · {} left", nameOf(key.writer), timeText(left))
                           : translated("{} left", timeText(left));
    entry.leaseLeft = fractionalMillis(left) / std::max(1.0, fractionalMillis(*lease));
  } else if (moment.scene.judgeState.ownerOf(key.state->name, key.server) != WorkerId::nobody) {
    entry.remark = written ? translated("{} wrote it · no TTL", nameOf(key.writer))
                           : translated("it was there before · no TTL");
  }
  return entry;
}

RedisEntry entryForMissing(const std::string& name, const Moment& moment) {
  RedisEntry entry{printable(name), translated("(no key)")};
  const KeyView* old = moment.before.keyOn(ServerId::lock, name);
  if (old == nullptr) return entry;
  entry.changed = true;
  if (moment.run->moves[moment.position - 1].move.isServerFault()) {
    entry.remark = translated("it was lost with the fault");
  } else if (moment.mover() != WorkerId::nobody) {
    entry.remark = translated("{} deleted it", nameOf(moment.mover()));
  } else if (moment.before.judgeState.ownerOf(name, ServerId::lock) != WorkerId::nobody) {
    entry.remark = translated("{}'s lock has expired", nameOf(old->writer));
  } else {
    entry.remark = translated("it has expired");
  }
  return entry;
}

std::vector<RedisEntry> entriesOfLockServer(const Moment& moment) {
  const Scene& scene = moment.scene;
  if (scene.conditions[ServerId::lock].down) return {{.remark = translated("The server is down")}};
  std::set<std::string> names;
  if (moment.run->settings.workload->family.countsUp && usesPlainKey(*moment.run))
    names.emplace(lockKeyName);
  for (const Scene* when : {&moment.before, &scene}) {
    for (const KeyView& key : when->keys) {
      if (key.server == ServerId::lock && names.size() < mostEntriesOfAServer)
        names.insert(key.state->name);
    }
  }
  std::vector<RedisEntry> entries;
  for (const std::string& name : names) {
    const KeyView* key = scene.keyOn(ServerId::lock, name);
    entries.push_back(key != nullptr ? entryFor(*key, moment) : entryForMissing(name, moment));
  }
  return entries;
}

/// A line for each server, as there is no room for more.
std::vector<RedisEntry> entryForEachServer(const Moment& moment) {
  const Scene& scene = moment.scene;
  std::vector<RedisEntry> entries;
  for (int number = 1; number <= scene.conditions.layout.lockServers; ++number) {
    const ServerId server = lockServer(number);
    const auto key = std::ranges::find(scene.keys, server, &KeyView::server);
    const bool down = scene.conditions[server].down;
    RedisEntry entry{.value = down ? translated("(down)") : translated("(no key)")};
    if (!down && key != scene.keys.end()) {
      const RedisEntry whole = entryFor(*key, moment);
      entry = {.value = whole.value, .writer = whole.writer, .changed = whole.changed};
    }
    entry.name = serverText(server);
    entries.push_back(entry);
  }
  return entries;
}

void markMisDelete(std::vector<RedisEntry>& entries, const Moment& moment) {
  if (std::ranges::count(moment.violations(), InvariantId::noMisDelete, &Violation::invariant) == 0)
    return;
  for (std::size_t index = moment.firstEvent; index < moment.endEvent; ++index) {
    const Event& event = moment.run->events[index];
    const auto* loss = event.find<HoldLoss>();
    if (loss == nullptr) continue;
    const bool byServer = moment.scene.conditions.layout.lockServers > 1;
    const auto entry = std::ranges::find(
        entries, byServer ? serverText(loss->server) : printable(loss->key), &RedisEntry::name);
    if (entry == entries.end()) continue;
    const std::string taker = nameOf(event.worker);
    const std::string owner = nameOf(loss->owner);
    // In the order of HoldLoss::How.
    const std::array remarks{translated("{} deleted it; it was {}'s", taker, owner),
                             translated("{} overwrote it; it was {}'s", taker, owner),
                             translated("{} shortened {}'s TTL", taker, owner)};
    entry->misDeleted = true;
    entry->remark = remarks.at(static_cast<std::size_t>(loss->how));
  }
}

std::string beliefIn(const Scene& scene) {
  const auto& inside = scene.judgeState.inside;
  Names believers;
  for (const JudgeState::Holder& hold : inside) believers.push_back(nameOf(hold.worker));
  if (believers.size() == 1) return translated("{} believes it holds the lock", believers.front());
  const bool oneLock = std::ranges::count(inside, inside.front().lock, &JudgeState::Holder::lock) ==
                       std::ssize(inside);
  return oneLock ? translated("{} believe they hold it", listed(believers))
                 : translated("{} are in critical sections", listed(believers));
}

}  // namespace

std::vector<RedisEntry> redisEntries(const Moment& moment) {
  const Scene& scene = moment.scene;
  std::vector<RedisEntry> entries = scene.conditions.layout.lockServers > 1
                                        ? entryForEachServer(moment)
                                        : entriesOfLockServer(moment);
  const bool countsUp = moment.run->settings.workload->family.countsUp;
  for (const KeyView& key : scene.keys) {
    const std::string& name = key.state->name;
    const bool shownElsewhere = countsUp ? name == "counter" : name.starts_with(machineryStem);
    if (key.server == ServerId::store && !shownElsewhere &&
        entries.size() < 2 * mostEntriesOfAServer)
      entries.push_back(entryFor(key, moment));
  }
  markMisDelete(entries, moment);
  if (!scene.judgeState.inside.empty()) entries.push_back({.remark = beliefIn(scene)});
  return entries;
}

std::vector<RedisEntry> replicaEntries(const Moment& moment) {
  const Scene& scene = moment.scene;
  if (scene.conditions.layout.topology != Topology::replica) return {};
  if (scene.conditions[ServerId::replica].down)
    return {{.remark = translated("The server is down")}};
  std::vector<RedisEntry> entries;
  for (const KeyView& key : scene.keys) {
    if (key.server == ServerId::replica && entries.size() < mostEntriesOfAServer)
      entries.push_back(entryFor(key, moment));
  }
  std::ranges::sort(entries, {}, &RedisEntry::name);
  if (entries.empty()) entries.push_back({.remark = translated("(no key)")});
  if (!scene.conditions.replicates())
    entries.push_back({.remark = translated("It gets nothing from the primary")});
  return entries;
}

}  // namespace locklab
