#include "check/model.hpp"

#include <algorithm>

#include "base/ensure.hpp"
#include "base/language.hpp"
#include "code/lock.hpp"
#include "code/workload.hpp"

namespace locklab {
namespace {

/// The first worker that runs exactly the same code.
WorkerId symmetryClassOf(const Settings& settings, WorkerId worker) {
  const auto likeness = [&](WorkerId each) {
    return std::pair(settings.workload->roleOf(settings, each),
                     hostsDiffer(settings) ? settings.hostOf(each) : 0);
  };
  int first = 0;
  while (likeness(workerAt(first)) != likeness(worker)) ++first;
  return workerAt(first);
}

std::uint8_t* allowanceFor(MoveKind kind, State::Left& left) {
  if (kind == MoveKind::crash) return &left.crashes;
  if (kind == MoveKind::fail) return &left.errors;
  return kind == MoveKind::stall ? &left.stalls : nullptr;
}

}  // namespace

int mostCheckedWorkers(const Settings& settings) {
  const bool allAlike = std::ranges::all_of(firstWorkers(settings.workers), [&](WorkerId worker) {
    return symmetryClassOf(settings, worker) == workerAt(0);
  });
  return allAlike ? indexOf(WorkerId::last) + 1 : seatCount;
}

Model::Model(SearchLab& lab, const Settings& settings, FaultBudget budget, Reductions reductions,
             SearchScope scope)
    : settings_(&settings),
      budget_(budget),
      reductions_(reductions),
      scope_(scope),
      seats_(std::min({settings.workers, scope.mostWorkers, seatCount})),
      firstWorld_(lab.firstWorld),
      tables_(lab, settings, reductions),
      stopFinder_(lab, settings, reductions, tables_.graph(), scope.extraStops > 0) {
  if (!reductions.symmetry && settings.workers > seatCount) {
    throw LabError(translatedPlural(
        "the lock treats tokens unalike, so it can be checked with at most {} worker",
        "the lock treats tokens unalike, so it can be checked with at most {} workers", seatCount));
  }
  firstWorld_.left = budget;
}

State Model::initial() {
  const auto small = [](int count) { return static_cast<std::uint8_t>(count); };
  Draft draft;
  draft.state.world = tables_.numberOf(firstWorld_, draft.timers);
  draft.state.left = {
      small(budget_.stalls), small(budget_.crashes), small(budget_.errors),
      small(scope_.extraStops),
      static_cast<std::uint16_t>(std::min(settings_->workers, scope_.mostWorkers) - seats_)};
  for (const WorkerId worker : firstWorkers(seats_)) {
    const WorkerId symmetryClass =
        reductions_.symmetry ? symmetryClassOf(*settings_, worker) : worker;
    draft.state.seats[indexOf(worker)] = {tables_.numberOf(WorkerState::absent(symmetryClass)),
                                          worker};
  }
  return finish({}, draft).state;
}

Model::Draft Model::draftOf(const State& state) const {
  Draft draft{state};
  int count = tables_.world(state.world).timerCount;
  for (State::Seat& seat : std::span(draft.state.seats).first(seats_)) {
    seat.firstTimer = static_cast<std::uint16_t>(count);
    count += tables_.worker(seat.state).timerCount;
  }
  for (int timer = 0; timer < count; ++timer) draft.timers.push_back(TimerSource::existing(timer));
  return draft;
}

/// Puts a new list of timers in the place of the one that begins at `firstTimer`.
void Model::take(Draft& draft, std::uint16_t& firstTimer, const TimerSources* sources) {
  if (sources == nullptr) return;
  const int old = std::exchange(firstTimer, static_cast<std::uint16_t>(draft.timers.size()));
  for (const TimerSource source : *sources)
    draft.timers.push_back(source.isNew() ? source
                                          : TimerSource(draft.timers[old + source.timer()]));
}

bool Model::act(Draft& draft, int seat, WorkerAction action) {
  State& state = draft.state;
  State::Seat& place = state.seats[seat];
  const Tables::Effect effect = tables_.ofWorker(action, state.world, place.state, seat);
  if (effect.world != state.world) state.left.mayStop = true;
  state.world = effect.world;
  place.state = effect.state;
  take(draft, draft.firstWorldTimer, effect.worldTimers);
  take(draft, place.firstTimer, effect.workerTimers);
  draft.broken |= InvariantSet(effect.broken);
  draft.needsProbe = draft.needsProbe || effect.needsProbe;
  if (std::uint8_t* allowance = allowanceFor(action.move, state.left)) --*allowance;
  return effect.happened;
}

bool Model::actOnWorld(Draft& draft, const Move& move, TimerSet firing) {
  const Tables::Effect effect = tables_.ofWorld(move, draft.state.world, firing);
  draft.state.world = effect.world;
  draft.state.left.mayStop = true;
  take(draft, draft.firstWorldTimer, effect.worldTimers);
  draft.broken |= InvariantSet(effect.broken);
  draft.needsProbe = draft.needsProbe || effect.needsProbe;
  return effect.happened;
}

const Tables::Enabled& Model::enabledAt(const State& state, int seat) const {
  const Tables::WorkerFacts& worker = tables_.worker(state.seats[seat].state);
  const bool mutexIsHeld =
      worker.state.status.main().activity == Activity::wantsMutex &&
      tables_.world(state.world).world.judgeState.mutexHolder(worker.host) != WorkerId::nobody;
  return worker.enabled[mutexIsHeld ? 1 : 0];
}

bool Model::anyoneHoldsUpClock(const State& state) const {
  for (int seat = 0; seat < seats_; ++seat) {
    if (state.seats[seat].state > endedState && enabledAt(state, seat).holdsUpClock &&
        !tables_.worker(state.seats[seat].state).state.status.stalled)
      return true;
  }
  return false;
}

void Model::successors(const State& state, std::vector<Successor>& found, Listing listing) {
  found.clear();
  found_ = &found;
  listing_ = listing;
  if (listing == Listing::forProof) inertSteps_.meet(state.world);
  const Draft draft = draftOf(state);
  const Tables::WorldFacts& world = tables_.world(state.world);
  const auto firstFree = static_cast<int>(world.named.size());
  const bool alike = reductions_.symmetry && world.seated == state.world && !rememberOthers(state);
  for (int seat = 0; seat < seats_; ++seat) {
    const WorkerStateId own = state.seats[seat].state;
    if (own == endedState) continue;
    if (!alike || seat <= firstFree) {
      addMovesOf(draft, seat);
    } else if (listing == Listing::whole || own != state.seats[seat - 1].state ||
               tables_.worker(own).timerCount > 0) {
      // All the workers whom nothing names move from one seat, and so share their look-ups.
      Draft swapped = draft;
      std::swap(swapped.state.seats[seat], swapped.state.seats[firstFree]);
      addMovesOf(swapped, firstFree);
    }
  }
  addDeliveries(draft);
  addServerFaults(draft);
  addClockMoves(draft);
}

void Model::add(const Move& move, Draft draft) {
  found_->push_back(finish(move, draft));
}

/// A request that is held up arrives whatever has become of its worker.
void Model::addDeliveries(const Draft& draft) {
  const Signals& inTransit = tables_.world(draft.state.world).world.inTransit;
  for (const Signals::Item& late : inTransit.heldUp) {
    if (&late != inTransit.oldestHeldUpOf(late.worker)) continue;
    Draft next = draft;
    act(next, indexOf(late.worker), WorkerAction::of(MoveKind::deliver));
    add({MoveKind::deliver, draft.state.seats[indexOf(late.worker)].worker}, std::move(next));
  }
}

void Model::passOnSignals(Draft& draft) {
  const Signals& inTransit = tables_.world(draft.state.world).world.inTransit;
  for (const Signals::Item& signal : inTransit.inbound)
    act(draft, indexOf(signal.worker), {WorkerAction::Kind::unblock});
  if (!inTransit.released.empty()) draft.broken |= tables_.whileWaiting(draft.state, seats_);
}

void Model::addMovesOf(const Draft& draft, int seat) {
  const WorkerState& worker = tables_.worker(draft.state.seats[seat].state).state;
  if (!worker.status.stalled) {
    addActionsOf(draft, seat, true);
    return;
  }
  const WorkerId name = draft.state.seats[seat].worker;
  if (Draft crashed = draft; draft.state.left.crashes > 0) {
    act(crashed, seat, WorkerAction::of(MoveKind::crash));
    add({MoveKind::crash, name}, std::move(crashed));
  }
  Draft resumed = draft;
  act(resumed, seat, WorkerAction::of(MoveKind::resume));
  if (!worker.due.empty() && !tables_.wakesSilently(draft.state.seats[seat].state)) {
    add({MoveKind::resume, name}, std::move(resumed));
  } else {
    addActionsOf(resumed, seat, false);
  }
}

void Model::addActionsOf(const Draft& draft, int seat, bool crashes) {
  State::Left left = draft.state.left;
  const FaultBudget& ofServers = tables_.world(draft.state.world).world.left;
  for (const WorkerAction& action : enabledAt(draft.state, seat).actions) {
    const std::uint8_t* allowance = allowanceFor(action.move, left);
    if ((allowance != nullptr && *allowance == 0) || (action.move == MoveKind::crash && !crashes) ||
        (action.move == MoveKind::loseReply && ofServers.lostReplies == 0) ||
        (action.move == MoveKind::holdUp && ofServers.lateRequests == 0))
      continue;
    if (action.move == MoveKind::arrive && putsOffArrival(draft.state, seat)) {
      addArrivalsWithFaults(draft, seat);
    } else if (Draft next = draft; act(next, seat, action)) {
      add({.kind = action.move, .worker = draft.state.seats[seat].worker, .task = action.task},
          std::move(next));
    }
  }
  if (tables_.worker(draft.state.seats[seat].state).state.pausesFreely) addPauseEnds(draft, seat);
}

/// An arrival that only starts a timer commutes with the others' moves of the same instant, so it
/// may as well come with the worker's own next move. A step brings its arrival with it.
bool Model::putsOffArrival(const State& state, int seat) {
  if (listing_ != Listing::forProof || !reductions_.inertSteps) return false;
  const Tables::Effect arrival = tables_.ofWorker(WorkerAction::of(MoveKind::arrive), state.world,
                                                  state.seats[seat].state, seat);
  const std::vector<TaskStatus>& tasks = tables_.worker(arrival.state).state.status.tasks;
  return arrival.isLocal && tasks.size() == 1 && tasks[0].sendsTo && tasks[0].phase != Phase::work;
}

void Model::addArrivalsWithFaults(const Draft& draft, int seat) {
  for (const MoveKind fault : {MoveKind::stall, MoveKind::crash}) {
    Draft next = draft;
    if (*allowanceFor(fault, next.state.left) == 0) continue;
    act(next, seat, WorkerAction::of(MoveKind::arrive));
    act(next, seat, WorkerAction::of(fault));
    add({fault, draft.state.seats[seat].worker}, std::move(next));
  }
}

// No real schedule has these moves, so they go by a name that none could have here.
void Model::addPauseEnds(const Draft& draft, int seat) {
  const Move move{MoveKind::arrive, draft.state.seats[seat].worker};
  for (const auto kind : {WorkerAction::Kind::retry, WorkerAction::Kind::giveUp}) {
    Draft next = draft;
    act(next, seat, {kind});
    add(move, std::move(next));
  }
}

State Model::after(const State& state, const Move& move) {
  Draft draft = draftOf(state);
  const Millis time = move.duration;
  if (move.kind == MoveKind::advance || move.kind == MoveKind::jump) {
    const bool jumps = move.kind == MoveKind::jump;
    Delay delay{jumps ? tables_.world(state.world).world.timersOn(move.server)
                      : timerBit(zones_[state.zone].timerCount()) - 1,
                time, time, true};
    const auto [fired, zone] = zones_.outcomesOf(state.zone, delay).at(0);
    delay.fired = fired;
    draft = advanced(std::move(draft), delay, zone, move);
    for (int seat = 0; seat < seats_; ++seat) {
      if (!tables_.worker(draft.state.seats[seat].state).state.due.empty())
        act(draft, seat, {WorkerAction::Kind::wake});
    }
  } else if (move.isServerFault()) {
    actOnWorld(draft, move, 0);
  } else if (move.kind != MoveKind::end) {
    const auto seat =
        std::ranges::find(state.seats, move.worker, &State::Seat::worker) - state.seats.begin();
    ensure(seat < seats_, "the worker has a seat");
    act(draft, static_cast<int>(seat), {WorkerAction::Kind::move, move.kind, move.task});
  }
  return finish(move, draft).state;
}

}  // namespace locklab
