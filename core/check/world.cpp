#include "check/world.hpp"

#include <fmt/format.h>

#include "check/reductions.hpp"
#include "code/worker.hpp"

namespace locklab {
namespace {

void renameIn(Signals& inTransit, const Renaming& renaming) {
  for (auto* items : {&inTransit.pops, &inTransit.inbound, &inTransit.heldUp}) {
    for (Signals::Item& item : *items) {
      renaming.apply(item.worker);
      renaming.apply(item.exchange.command);
      renaming.apply(item.exchange.reply);
    }
    if (items != &inTransit.pops) std::ranges::stable_sort(*items, {}, &Signals::Item::worker);
  }
  for (WorkerId& worker : inTransit.releasing) renaming.apply(worker);
}

void appendFingerprint(std::string& text, const Signals& inTransit) {
  const auto& [pops, inbound, heldUp, followsReleases, releasing, released] = inTransit;
  for (const auto* items : {&pops, &inbound, &heldUp}) {
    for (const auto& [worker, task, phase, exchange] : *items) {
      text += fmt::format("{}{},{},{},", markedToken(indexOf(worker)), indexOf(task),
                          static_cast<int>(phase), indexOf(exchange.server));
      appendCounted(text, exchange.label);
      text += exchange.command.wire() + fingerprint(exchange.reply);
    }
    text += '|';
  }
  if (followsReleases) text += 'R';
  for (const WorkerId worker : releasing) text += markedToken(indexOf(worker));
  for (const std::string& lock : released) appendCounted(text, lock);
}

}  // namespace

void World::rename(const Renaming& renaming) {
  for (ServerState& server : servers) server.rename(renaming);
  for (ServerState& snapshot : snapshots) snapshot.rename(renaming);
  for (JudgeState::Holder& holder : judgeState.inside) renaming.apply(holder.worker);
  for (auto* holds : {&judgeState.holds, &judgeState.attempts, &judgeState.rewrites}) {
    for (JudgeState::Hold& hold : *holds) {
      renaming.apply(hold.key);
      renaming.apply(hold.member);
      renaming.apply(hold.worker);
    }
    std::ranges::stable_sort(
        *holds, {}, [](const JudgeState::Hold& hold) { return std::tie(hold.server, hold.key); });
  }
  for (JudgeState::PendingLoss& loss : judgeState.pendingLosses) {
    renaming.apply(loss.taker);
    renaming.apply(loss.owner);
  }
  for (WorkerId& holder : judgeState.mutexHolders) renaming.apply(holder);
  renameIn(inTransit, renaming);
}

std::string World::fingerprint() const {
  std::string text;
  text.reserve(384);
  const auto addWorker = [&](WorkerId worker) {
    text += worker == WorkerId::nobody ? "-" : markedToken(indexOf(worker));
  };
  const auto addNumber = [&](std::int64_t number) {
    if (number != 0) text += std::to_string(number);
    text += ',';
  };
  // This does not compile once the judge's state has a member that is not named here.
  const auto& [inside, holds, attempts, rewrites, pendingLosses, mutexHolders, memories] =
      judgeState;
  for (const JudgeState::Holder& holder : inside) {
    addWorker(holder.worker);
    appendCounted(text, holder.lock);
  }
  for (const auto* list : {&holds, &attempts, &rewrites}) {
    text += '|';
    for (const JudgeState::Hold& hold : *list) {
      addWorker(hold.worker);
      appendCounted(text, hold.key);
      appendCounted(text, hold.member);
      addNumber(static_cast<int>(hold.server));
    }
  }
  text += '|';
  for (const auto& [taker, owner] : pendingLosses) {
    addWorker(taker);
    addWorker(owner);
  }
  text += '|';
  for (const WorkerId holder : mutexHolders) addWorker(holder);
  for (const InvariantMemory& memory : memories) std::ranges::for_each(memory, addNumber);
  addNumber(now.count());
  for (const ServerState& server : servers) server.appendFingerprint(text);
  for (const ServerState& snapshot : snapshots) snapshot.appendFingerprint(text);
  for (std::size_t server = 0; server < servers.size(); ++server) {
    addNumber(conditions[static_cast<ServerId>(server)].skew.count());
    addNumber(conditions[static_cast<ServerId>(server)].down ? 1 : 0);
  }
  for (const int count : {left.restarts, left.evictions, left.clockJumps, left.lostReplies,
                          left.failovers, left.lateRequests, conditions.replicaCut ? 1 : 0})
    addNumber(count);
  appendFingerprint(text, inTransit);
  return text;
}

std::optional<Millis> World::nextExpiry() const {
  std::optional<Millis> next;
  for (const ServerState& server : servers) {
    for (const KeyState& key : server.keys) {
      if (key.ttl) next = std::min(*key.ttl + Millis{1}, next.value_or(Millis::max()));
    }
  }
  return next;
}

TimerSources World::numberTimers() {
  constexpr std::size_t mostForKeys = 24;
  TimerSources sources;
  for (auto* states : {&servers, &snapshots}) {
    for (ServerState& server : *states) {
      for (KeyState& key : server.keys) {
        if (!key.ttl) continue;
        if (sources.size() == mostForKeys) throw Reconsider{&Reductions::zones};
        // A key lives through its deadline.
        sources.push_back(key.timer > 0 ? TimerSource::existing(key.timer - 1)
                                        : TimerSource::starting(*key.ttl + Millis{1}));
        key.timer = static_cast<std::uint8_t>(sources.size());
      }
    }
  }
  return sources;
}

TimerSet World::timersOn(ServerId server) const {
  TimerSet timers = 0;
  for (const auto* states : {&servers, &snapshots}) {
    if (states->empty()) continue;
    for (const KeyState& key : states->at(indexOf(server)).keys)
      timers |= key.timer > 0 ? timerBit(key.timer - 1) : 0;
  }
  return timers;
}

}  // namespace locklab
