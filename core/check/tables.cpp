#include "check/tables.hpp"

#include "base/ensure.hpp"
#include "model/rules.hpp"

namespace locklab {
namespace {

template <class Table, class Compute>
auto remembered(Table& table, const typename Table::key_type& key, const Compute& compute) {
  if (const auto known = table.find(key); known != table.end()) return known->second;
  auto value = compute();
  table.emplace(key, value);
  return value;
}

std::vector<Move> faultsIn(const World& world) {
  std::vector<Move> faults;
  if (world.left.ofServers() == 0 && !world.conditions.replicaCut) return faults;
  for (const MoveTraits& traits : allMoveTraits()) {
    if (traits.target != Target::server && traits.target != Target::replica) continue;
    const int servers = traits.target == Target::server ? world.conditions.layout.lockServers : 1;
    for (int number = 1; number <= servers; ++number) {
      const Move fault{.kind = traits.kind, .server = lockServer(number)};
      if (world.left.covers(fault) && world.conditions.objectionTo(fault).empty())
        faults.push_back(fault);
    }
  }
  return faults;
}

}  // namespace

Tables::Tables(SearchLab& lab, const Settings& settings, Reductions reductions)
    : reductions_(reductions), transitions_(lab, settings, reductions) {
  ensure(numberOf(WorkerState::absent(workerAt(0))) == absentState &&
             numberOf(WorkerState::ended()) == endedState,
         "the first two worker states have their fixed numbers");
}

// Renaming can change the order of keys, and with it the order of the names in a world. So a world
// that has just been seated is not seated again, which might never end; it counts as it stands.
WorldId Tables::numberOf(World world, TimerSources& timers, bool justSeated) {
  if (reductions_.usesZones()) timers = world.numberTimers();
  const auto id = static_cast<WorldId>(worlds_.size());
  const auto [entry, isNew] = worldIds_.try_emplace(world.fingerprint(), id);
  if (!isNew) {
    ensure(worlds_[entry->second]->world == world, "worlds that are merged are equal");
    return entry->second;
  }
  WorldFacts& facts = *worlds_.emplace_back(std::make_unique<WorldFacts>());
  facts.timerCount = static_cast<int>(timers.size());
  if (!reductions_.usesZones()) facts.nextExpiry = world.nextExpiry().value_or(Millis::max());
  facts.seated = id;
  facts.faults = faultsIn(world);
  Renaming toFirstSeats;
  bool seated = true;
  for (const int seat : reductions_.symmetry ? workersNamedIn(entry->first) : std::vector<int>{}) {
    seated = seated && seat == std::ssize(facts.named);
    toFirstSeats.set(seat, static_cast<int>(facts.named.size()));
    facts.named.push_back(static_cast<std::uint8_t>(seat));
    facts.namedMask |= seatBit(seat);
  }
  for (std::size_t server = 0; sharesEffects() && server < world.servers.size(); ++server)
    facts.servers.at(server) = factsOf(world, static_cast<ServerId>(server));
  facts.world = std::move(world);
  if (!seated && justSeated) {
    std::ranges::sort(facts.named);
  } else if (!seated) {
    World renamed = facts.world;
    renamed.rename(toFirstSeats);
    facts.seated = numberOf(std::move(renamed), facts.seatedTimers, true);
  }
  return id;
}

Tables::ServerFacts Tables::factsOf(const World& world, ServerId server) {
  const auto of = [&](const ServerState& state) {
    std::string text{world.conditions[server].down ? 'D' : 'U',
                     world.conditions.replicaCut ? 'C' : 'F'};
    state.appendFingerprint(text);
    const auto [entry, isNew] = servers_.try_emplace(std::move(text));
    if (isNew) {
      entry->second.number = static_cast<std::uint32_t>(servers_.size());
      for (const int seat : workersNamedIn(entry->first)) entry->second.namedMask |= seatBit(seat);
    }
    return entry->second;
  };
  ServerFacts facts = of(world[server]);
  if (!world.snapshots.empty())
    facts.namedMask |= of(world.snapshots.at(indexOf(server))).namedMask;
  if (server == ServerId::lock && world.conditions.replicaCut)
    facts.namedMask |= of(world[ServerId::replica]).namedMask;
  return facts;
}

WorkerStateId Tables::numberOf(const WorkerState& state) {
  const auto [entry, isNew] =
      workerIds_.try_emplace(state, static_cast<WorkerStateId>(workers_.size()));
  if (!isNew) return entry->second;
  WorkerFacts facts{state, state.timerCount()};
  if (state.node) {
    facts.host = graph().hostOf(*state.node);
    facts.others = graph()[*state.node].others;
  }
  if (const std::string& lock = state.status.lockInUse; !lock.empty())
    facts.lockBit =
        lockBits_.try_emplace(lock, std::uint64_t{1} << lockBits_.size() % 64).first->second;
  facts.enabled = {enabledIn(state, false), enabledIn(state, true)};
  facts.crashesLike = entry->second;
  if (state.node && sharesEffects()) {
    std::vector<Phase> phases{state.status.tasks[indexOf(state.status.frontTask())].phase};
    for (const TaskStatus& task : state.status.tasks) phases.push_back(task.phase);
    facts.crashesLike = firstByPhases_.try_emplace(phases, entry->second).first->second;
  }
  anyRemembersOthers_ = anyRemembersOthers_ || facts.others != 0;
  workers_.push_back(std::make_unique<WorkerFacts>(std::move(facts)));
  return entry->second;
}

Tables::Enabled Tables::enabledIn(const WorkerState& state, bool mutexIsHeld) {
  WorkerStatus status = state.status;
  status.stalled = false;
  Enabled enabled{.holdsUpClock = holdsUpClock(status, mutexIsHeld)};
  const auto offer = [&](MoveKind kind, std::optional<TaskId> task = {}) {
    if (objectionTo({.kind = kind, .task = task}, status, mutexIsHeld) == Objection::none)
      enabled.actions.push_back({WorkerAction::Kind::move, kind, task});
  };
  for (const MoveKind kind : {MoveKind::step, MoveKind::loseReply, MoveKind::holdUp}) {
    offer(kind);
    for (std::size_t task = 0; task < indexOf(status.frontTask()); ++task)
      offer(kind, taskAt(task));
  }
  // After a silent arrival a worker can do just what it could before, but holds the clock up.
  if (status.isAbsent() && !transitions_.arrivesSilently(state)) offer(MoveKind::arrive);
  offer(MoveKind::crash);
  offer(MoveKind::fail);
  return enabled;
}

const TimerSources* Tables::kept(const TimerSources& sources, int countBefore) {
  bool same = std::ssize(sources) == countBefore;
  for (int timer = 0; same && timer < countBefore; ++timer)
    same = sources[timer] == TimerSource::existing(timer);
  return same ? nullptr : &*timerLists_.insert(sources).first;
}

Tables::Effect Tables::effectOf(const MoveResult& result, World after, WorldId before,
                                std::uint32_t mover) {
  TimerSources timers;
  Effect effect{before, 0, static_cast<std::uint16_t>(result.broken.to_ulong()), result.needsProbe,
                result.happened};
  if (after == world(before).world) {
    effect.isLocal = result.isLocal;
    return effect;
  }
  effect.world = numberOf(std::move(after), timers);
  effect.worldTimers = kept(timers, world(before).timerCount);
  const WorldFacts& old = world(before);
  const WorldFacts& now = world(effect.world);
  std::uint32_t newlyNamed = now.namedMask & ~old.namedMask;
  for (int number = 1; number <= mostLockServers; ++number) {
    const std::size_t server = indexOf(lockServer(number));
    newlyNamed |= now.servers.at(server).namedMask & ~old.servers.at(server).namedMask;
  }
  anyTokenSpread_ = anyTokenSpread_ || (newlyNamed & ~mover) != 0;
  return effect;
}

Tables::Effect Tables::ofWorker(WorkerAction action, WorldId worldId, WorkerStateId stateId,
                                int seat) {
  const auto byte = [](auto value, unsigned place) {
    return static_cast<std::uint32_t>(value) << (8 * place);
  };
  const std::uint32_t how = byte(action.kind, 0) | byte(action.move, 1) | byte(seat, 2) |
                            byte(action.task ? indexOf(*action.task) + 1 : 0, 3);
  const auto keyFor = [&](std::uint32_t place) {
    return std::pair(std::uint64_t{place} << 32U | stateId, how);
  };
  if (action.move == MoveKind::crash) stateId = worker(stateId).crashesLike;
  const std::optional<ServerId> server = serverReadBy(action, worker(stateId).state.status);
  const auto localKey = keyFor(server ? world(worldId).servers.at(indexOf(*server)).number : 0);
  if (const auto known = local_.find(localKey); known != local_.end()) {
    Effect effect = known->second;
    effect.world = worldId;
    return effect;
  }
  if (const auto known = ofWorkers_.find(keyFor(worldId)); known != ofWorkers_.end())
    return known->second;
  const Effect effect = workOut(action, worldId, stateId, seat);
  if (effect.isLocal && sharesEffects()) return local_[localKey] = effect;
  return ofWorkers_[keyFor(worldId)] = effect;
}

Tables::Effect Tables::workOut(WorkerAction action, WorldId worldId, WorkerStateId stateId,
                               int seat) {
  World after = world(worldId).world;
  WorkerState state = worker(stateId).state;
  const MoveResult result = transitions_.ofWorker(action, after, state, workerAt(seat));
  Effect effect = effectOf(result, std::move(after), worldId, seatBit(seat));
  effect.state = numberOf(state);
  effect.workerTimers = kept(result.workerTimers, worker(stateId).timerCount);
  return effect;
}

Tables::Effect Tables::ofWorld(const Move& move, WorldId id, TimerSet firing) {
  return remembered(ofWorlds_, {id, move.kind, move.server, move.duration.count(), firing}, [&] {
    World after = world(id).world;
    const MoveResult result = transitions_.ofWorld(move, after, firing);
    // A fault that changes nothing but the budget leads nowhere new.
    World unharmed = after;
    unharmed.left = world(id).world.left;
    Effect effect = effectOf(result, std::move(after), id);
    effect.happened = unharmed != world(id).world;
    return effect;
  });
}

InvariantSet Tables::atRest(const State& state, int seats) {
  std::uint64_t locks = 0;
  for (const State::Seat& seat : std::span(state.seats).first(seats))
    locks |= worker(seat.state).lockBit;
  return remembered(atRest_, {state.world, locks}, [&] {
    LockUse use;
    for (const State::Seat& seat : std::span(state.seats).first(seats))
      use.add(worker(seat.state).state.status);
    return transitions_.atRest(world(state.world).world, use);
  });
}

InvariantSet Tables::whileWaiting(const State& state, int seats) {
  std::uint64_t awaited = 0;
  std::uint64_t busy = 0;
  for (const State::Seat& seat : std::span(state.seats).first(seats)) {
    const WorkerFacts& facts = worker(seat.state);
    (facts.state.status.awaitsSignal() ? awaited : busy) |= facts.lockBit;
  }
  if ((awaited & ~busy) == 0) return {};
  return remembered(whileWaiting_, {state.world, awaited & ~busy}, [&] {
    IdleWaiters waiters;
    for (const WorkerId seat : firstWorkers(seats))
      waiters.add(seat, worker(state.seats[indexOf(seat)].state).state.status);
    return transitions_.whileWaiting(world(state.world).world, waiters);
  });
}

InvariantSet Tables::atEnd(WorldId id, std::uint32_t lingering) {
  return remembered(atEnd_, {id, lingering},
                    [&] { return transitions_.atEnd(world(id).world, lingering); });
}

Tables::Effect Tables::afterFiring(WorkerStateId id, TimerSet fired) {
  return remembered(fired_, {id, fired}, [&] {
    WorkerState state = worker(id).state;
    TimerSources running;
    const std::vector<TaskId> timed = std::exchange(state.timed, {});
    for (int timer = 0; timer < worker(id).timerCount; ++timer) {
      const bool fires = (fired & timerBit(timer)) != 0;
      if (!fires) running.push_back(TimerSource::existing(timer));
      if (timer < std::ssize(timed)) {
        (fires ? state.due : state.timed).push_back(timed[timer]);
      } else if (fires) {
        state.ownTimer = WorkerState::Timer::runOut;
      }
    }
    std::ranges::sort(state.due);
    return Effect{.state = numberOf(state), .workerTimers = kept(running, worker(id).timerCount)};
  });
}

bool Tables::wakesSilently(WorkerStateId id) {
  return remembered(silent_, id, [&] {
    const WorkerState& state = worker(id).state;
    return std::ranges::all_of(
        state.due, [&](TaskId task) { return transitions_.wakesSilently(state, task); });
  });
}

WorkerStateId Tables::renamed(WorkerStateId id, const Renaming& renaming) {
  std::uint64_t newSeats = 0;
  for (int other = 0; other < seatCount; ++other) {
    if ((worker(id).others & seatBit(other)) != 0)
      newSeats = newSeats * seatCount + renaming.of(other);
  }
  return remembered(renamed_, {id, newSeats}, [&] {
    WorkerState state = worker(id).state;
    state.node = graph().renamed(state.node.value_or(NodeId{}), renaming);
    return numberOf(state);
  });
}

}  // namespace locklab
