#include "check/remembered_servers.hpp"

#include "base/ensure.hpp"

namespace locklab {
namespace {

// With zones a TTL has no one value, and without them it has too many. So each key is given a long
// one of its own for the question, and afterwards a TTL near that is the same timer, on whichever
// key it is now.
constexpr Millis firstStandIn = longestTtl / 2;
constexpr Millis standInGap{10};

/// Those that are to expire are put in their last millisecond.
void giveStandIns(Keyspace& keys, const std::function<bool(const KeyState&)>& expires) {
  for (Millis standIn = firstStandIn; KeyState & key : keys) {
    if (key.ttl) key.ttl = expires(key) ? Millis{} : standIn + standInGap / 2;
    key.timer = 0;
    standIn += standInGap;
  }
}

void restoreTimers(Keyspace& keys, const Keyspace& before) {
  for (KeyState& key : keys) {
    if (!key.ttl || *key.ttl < firstStandIn) continue;
    if (const auto index = (*key.ttl - firstStandIn) / standInGap; index < std::ssize(before)) {
      key.ttl = before[index].ttl;
      key.timer = before[index].timer;
    }
  }
}

}  // namespace

void RememberedServers::rely(TimeUse use) const {
  if (use == TimeUse::clock && reductions_.relativeTime)
    throw Reconsider{&Reductions::relativeTime};
  if (use == TimeUse::ttl && reductions_.usesZones()) throw Reconsider{&Reductions::zones};
}

const Answer& RememberedServers::run(ServerState& state, Question question) {
  lab_->guard.look();
  if (reductions_.usesZones()) {
    const Keyspace before = state.keys;
    giveStandIns(state.keys,
                 [&](const KeyState& key) { return (firing_ & timerBit(key.timer - 1)) != 0; });
    const Answer& answer = runAsItStands(state, std::move(question));
    restoreTimers(state.keys, before);
    return answer;
  }
  const Answer* shared =
      reductions_.sharedEffects && hasTtl(state.keys) ? runForAnyTtls(state, question) : nullptr;
  return shared != nullptr ? *shared : runAsItStands(state, std::move(question));
}

const Answer* RememberedServers::runForAnyTtls(ServerState& state, Question question) {
  const Millis elapsed = question.elapsed;
  question.state = state;
  question.now = {};
  question.elapsed = std::min(elapsed, Millis{1});
  giveStandIns(question.state.keys, [&](const KeyState& key) { return key.ttl < elapsed; });
  if (lab_->oracle.answer(question).timeUse != TimeUse::none) return nullptr;

  Keyspace aged = std::exchange(state, std::move(question.state)).keys;
  for (KeyState& key : aged) {
    if (key.ttl) *key.ttl -= elapsed;
  }
  const Answer& answer = runAsItStands(state, std::move(question));
  restoreTimers(state.keys, aged);
  return &answer;
}

const Answer& RememberedServers::runAsItStands(ServerState& state, Question question) {
  const bool examines = !settings_->lock->isBuiltIn() && !question.command.wire().empty();
  if (examines) question.state = state;
  const Answer& answer = lab_->oracle.run(state, question);
  rely(answer.timeUse);
  timeUse_ = std::max(timeUse_, answer.timeUse);
  if (examines) lab_->tokens.examine(question, answer);
  messages_ = answer.messages;
  return answer;
}

Reply RememberedServers::ask(WorkerId worker, const Exchange& exchange) {
  return run((*world_)[exchange.server], {.now = clockOf(exchange.server),
                                          .worker = worker,
                                          .command = exchange.command,
                                          .replicaCut = conditions().replicaCut})
      .reply;
}

Servers::Sent RememberedServers::send(WorkerId worker, const Exchange& exchange) {
  const Keyspace before = (*world_)[exchange.server].keys;
  Sent sent{ask(worker, exchange)};
  appendEdits(sent.edits, exchange.server, before, (*world_)[exchange.server].keys);
  return sent;
}

void RememberedServers::age(ServerState& state, Millis time) {
  // With zones, the keys whose timers fire are put in their last millisecond.
  if (hasTtl(state.keys)) run(state, {.elapsed = reductions_.usesZones() ? Millis{1} : time});
}

ServerEdits RememberedServers::passTime(Millis time) {
  ServerEdits edits;
  for (const ServerId server : conditions().layout.servers()) {
    const Keyspace before = (*world_)[server].keys;
    age((*world_)[server], time);
    appendEdits(edits, server, before, (*world_)[server].keys);
  }
  for (ServerState& snapshot : world_->snapshots) age(snapshot, time);
  if (!reductions_.relativeTime) world_->now += time;
  return edits;
}

ServerEdits RememberedServers::applyFault(const Move& fault) {
  const Keyspace before = (*world_)[fault.server].keys;
  world_->left.charge(fault);
  strike(fault);
  world_->conditions.apply(fault);
  world_->conditions.forgetHistory(!reductions_.relativeTime);
  ServerEdits edits;
  appendEdits(edits, fault.server, before, (*world_)[fault.server].keys);
  return edits;
}

void RememberedServers::strike(const Move& fault) {
  World& world = *world_;
  ServerState& server = world[fault.server];
  const ServerState keysAlone{server.keys};
  const Persistence persistence = conditions().layout.persistence;
  switch (fault.kind) {
    case MoveKind::restart:
      server = persistence == Persistence::aof ? keysAlone : ServerState{};
      if (persistence == Persistence::rdb) server = world.snapshots.at(indexOf(fault.server));
      // A snapshot that can never be loaded must not tell two states apart.
      if (world.left.restarts == 0) std::ranges::fill(world.snapshots, ServerState{});
      break;
    case MoveKind::snapshot:
      world.snapshots.at(indexOf(fault.server)) = keysAlone;
      break;
    case MoveKind::fill:
      run(server, {.shortOfMemory = true});
      break;
    case MoveKind::jump:
      age(server, fault.duration);
      if (!world.snapshots.empty()) age(world.snapshots.at(indexOf(fault.server)), fault.duration);
      break;
    case MoveKind::cutReplica:
      world[ServerId::replica] = keysAlone;
      break;
    case MoveKind::mendReplica:
      world[ServerId::replica] = {};
      break;
    case MoveKind::failOver:
      server = conditions().replicaCut ? std::exchange(world[ServerId::replica], {}) : keysAlone;
      break;
    default:
      ensure(false, "a budget covers the fault");
  }
}

}  // namespace locklab
