#include <bit>

#include "check/model.hpp"
#include "model/rules.hpp"

// The moves of Model that are no one worker's: those of the clock, and the faults of the servers.
namespace locklab {
namespace {

constexpr Millis oneMs{1};

}  // namespace

void Model::addServerFaults(const Draft& draft) {
  for (const Move& fault : tables_.world(draft.state.world).faults) {
    if (fault.kind == MoveKind::jump) {
      addJumps(draft, fault);
    } else if (Draft next = draft; actOnWorld(next, fault, 0)) {
      add(fault, std::move(next));
    }
  }
}

void Model::addJumps(const Draft& draft, Move jump) {
  const World& world = tables_.world(draft.state.world).world;
  if (usesZones()) {
    Delay delay{.timers = world.timersOn(jump.server), .isJump = true};
    if (delay.timers == 0) return;
    for (const auto& [fired, zone] : zones_.outcomesOf(draft.state.zone, delay)) {
      delay.fired = fired;
      add(jump, advanced(draft, delay, zone, jump));
    }
    return;
  }
  std::set<Millis> lengths =
      reductions_.skipsTime ? stopsIn(draft.state).thresholds : std::set<Millis>{};
  for (const KeyState& key : world[jump.server].keys) {
    if (!key.ttl) continue;
    // To its last millisecond, and past that.
    for (Millis length = reductions_.skipsTime ? std::max(*key.ttl, oneMs) : oneMs;
         length <= *key.ttl + oneMs; ++length)
      lengths.insert(length);
  }
  for (const Millis length : lengths) {
    jump.duration = length;
    if (Draft next = draft; actOnWorld(next, jump, 0)) add(jump, std::move(next));
  }
}

void Model::addClockMoves(const Draft& draft) {
  const State& state = draft.state;
  std::uint32_t leftBehind = 0;
  std::uint32_t lingering = 0;
  bool holdsUpEnd = !tables_.world(state.world).world.inTransit.heldUp.empty();
  bool anyoneAtWork = false;
  for (int seat = 0; seat < seats_; ++seat) {
    const WorkerState& worker = tables_.worker(state.seats[seat].state).state;
    if (!worker.node) continue;
    const bool canRun = enabledAt(state, seat).holdsUpClock;
    if (canRun && !worker.status.stalled) leftBehind |= seatBit(seat);
    if (worker.status.lingers()) lingering |= seatBit(seat);
    holdsUpEnd = holdsUpEnd || canRun || worker.pausesFreely || !worker.due.empty();
    anyoneAtWork = anyoneAtWork || !(worker.status.lingers() || worker.status.waitsForEver());
  }
  const bool onlyBackground = lingering != 0 && !anyoneAtWork;
  const bool anyTimer =
      zones_[state.zone].timerCount() > 0 || tables_.world(state.world).nextExpiry != Millis::max();
  if (!holdsUpEnd && (onlyBackground || !anyTimer))
    found_->push_back({{MoveKind::end}, state, tables_.atEnd(state.world, lingering)});
  // Where the time of day is part of the state, a watchdog's rounds would never repeat.
  if (std::popcount(leftBehind) > state.left.stalls ||
      (onlyBackground && !reductions_.relativeTime) || (!anyTimer && reductions_.relativeTime))
    return;

  Draft stalled = draft;
  for (int seat = 0; seat < seats_; ++seat) {
    if ((leftBehind & seatBit(seat)) != 0) act(stalled, seat, WorkerAction::of(MoveKind::stall));
  }
  if (usesZones()) {
    addAdvances(stalled, {});
  } else {
    addExactAdvances(stalled);
  }
}

void Model::addExactAdvances(const Draft& draft) {
  const State& state = draft.state;
  Millis timer = tables_.world(state.world).nextExpiry;
  for (int index = 0; index < zones_[state.zone].timerCount(); ++index)
    timer = std::min(timer, zones_[state.zone].leastLeft(index));
  const bool anyTimer = timer != Millis::max();
  if (anyTimer) addAdvances(draft, timer);
  if (!reductions_.skipsTime && anyTimer) {
    for (Millis wait = oneMs; wait < timer; ++wait) addAdvances(draft, wait);
    return;
  }
  if (!state.left.mayStop) return;

  const Stops stops = stopsIn(state);
  std::set<Millis> extra;
  if (state.left.extraStops > 0) {
    extra = {oneMs, stops.tick.value_or(oneMs), stops.tick.value_or(oneMs) - oneMs,
             anyTimer ? timer - oneMs : oneMs};
    for (const Millis threshold : stops.thresholds) extra.insert(threshold - oneMs);
  }
  extra.insert(stops.thresholds.begin(), stops.thresholds.end());
  for (const Millis wait : extra) {
    if (wait < oneMs || wait >= timer) continue;
    addAdvances(draft, wait);
    State::Left& left = found_->back().state.left;
    left.mayStop = false;
    if (!stops.thresholds.contains(wait)) --left.extraStops;
  }
}

/// Of every worker that could act after a wait.
Stops Model::stopsIn(const State& state) {
  Stops all;
  const auto firstFree = static_cast<int>(tables_.world(state.world).named.size());
  for (int seat = 0; seat < seats_; ++seat) {
    const WorkerStateId id = state.seats[seat].state;
    const WorkerState& worker = tables_.worker(id).state;
    if (id == endedState || worker.status.lingers() ||
        std::ranges::count(worker.timed, TaskId::main) > 0)
      continue;
    const int standIn = reductions_.symmetry && !rememberOthers(state) &&
                                tables_.world(state.world).seated == state.world
                            ? std::min(seat, firstFree)
                            : seat;
    const Stops*& stops = stops_[{state.world, id, standIn}];
    if (stops == nullptr)
      stops = &stopFinder_.stopsOf(tables_.world(state.world).world, worker, workerAt(standIn));
    all.thresholds.insert(stops->thresholds.begin(), stops->thresholds.end());
    if (stops->tick) all.tick = std::max(*stops->tick, all.tick.value_or(Millis{}));
  }
  return all;
}

/// With `exactly` 0, by any time.
void Model::addAdvances(const Draft& draft, Millis exactly) {
  const Move move{.kind = MoveKind::advance, .duration = exactly};
  Delay delay{timerBit(zones_[draft.state.zone].timerCount()) - 1};
  if (exactly > Millis{}) delay.least = delay.most = exactly;
  for (const auto& [fired, zone] : zones_.outcomesOf(draft.state.zone, delay)) {
    delay.fired = fired;
    addWakings(move, advanced(draft, delay, zone, move), 0);
  }
}

/// No worker has woken yet.
Model::Draft Model::advanced(Draft draft, const Delay& delay, ZoneId zone, Move move) {
  draft.state.zone = zone;
  draft.delay = delay;
  const TimerSet ofKeys = delay.fired & (timerBit(tables_.world(draft.state.world).timerCount) - 1);
  if (usesZones()) move.duration = {};
  if (!usesZones() || ofKeys != 0 || move.kind == MoveKind::jump) actOnWorld(draft, move, ofKeys);
  for (State::Seat& seat : std::span(draft.state.seats).first(seats_)) {
    TimerSet own = 0;
    for (int timer = 0; timer < tables_.worker(seat.state).timerCount; ++timer) {
      if ((delay.fired & timerBit(draft.timers[seat.firstTimer + timer].timer())) != 0)
        own |= timerBit(timer);
    }
    if (own == 0) continue;
    const Tables::Effect effect = tables_.afterFiring(seat.state, own);
    seat.state = effect.state;
    take(draft, seat.firstTimer, effect.workerTimers);
  }
  return draft;
}

void Model::addWakings(const Move& move, Draft draft, int firstSeat) {
  for (int seat = firstSeat; seat < seats_; ++seat) {
    const WorkerStateId id = draft.state.seats[seat].state;
    const WorkerState& worker = tables_.worker(id).state;
    if (worker.due.empty() || (worker.status.stalled && !worker.timesOut())) continue;
    // To stall it just after a silent waking comes to the same.
    if (draft.state.left.stalls > 0 && !worker.status.stalled && !tables_.wakesSilently(id)) {
      Draft asleep = draft;
      act(asleep, seat, WorkerAction::of(MoveKind::stall));
      if (worker.timesOut()) act(asleep, seat, {WorkerAction::Kind::wake});
      asleep.stalledAsleep |= seatBit(seat);
      addWakings(move, std::move(asleep), seat + 1);
    }
    act(draft, seat, {WorkerAction::Kind::wake});
  }
  add(move, std::move(draft));
}

}  // namespace locklab
