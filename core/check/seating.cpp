#include "base/ensure.hpp"
#include "base/language.hpp"
#include "check/model.hpp"

// How Model brings a state into one form, so that states which differ only in names are one.
namespace locklab {

Successor Model::finish(const Move& move, Draft& draft) {
  State& state = draft.state;
  std::shared_ptr<MoveDetail> detail;
  if (listing_ == Listing::whole) {
    detail = std::make_shared<MoveDetail>();
    detail->timers.delay = draft.delay;
    for (int seat = 0; seat < seats_; ++seat) {
      if ((draft.stalledAsleep & seatBit(seat)) != 0)
        detail->stalledAsleep.push_back(state.seats[seat].worker);
    }
  }
  if (listing_ == Listing::forProof && reductions_.inertSteps) takeInertSteps(state);
  passOnSignals(draft);
  if (reductions_.symmetry) reseat(draft);
  if (draft.needsProbe) draft.broken |= atRest(state);

  TimerSources timers;
  bool same = true;
  const auto append = [&](int first, int count) {
    for (const TimerSource source : std::span(draft.timers).subspan(count > 0 ? first : 0, count)) {
      same = same && source == TimerSource::existing(static_cast<int>(timers.size()));
      timers.push_back(source);
    }
  };
  append(draft.firstWorldTimer, tables_.world(state.world).timerCount);
  for (State::Seat& seat : std::span(state.seats).first(seats_)) {
    const int first = std::exchange(seat.firstTimer, 0);
    if (seat.state > endedState) append(first, tables_.worker(seat.state).timerCount);
  }
  if (timers.size() > mostTimers)
    throw LabError(translatedPlural("it has more than {} timer at once",
                                    "it has more than {} timers at once", mostTimers));
  if (!same || std::ssize(timers) != zones_[state.zone].timerCount())
    state.zone = zones_.withTimers(state.zone, timers);
  if (scope_.stretchesTime && usesZones() && !anyoneHoldsUpClock(state))
    state.zone = zones_.stretched(state.zone);
  if (detail) detail->timers.sources = timers;
  return {move, state, draft.broken, std::move(detail)};
}

InvariantSet Model::atRest(const State& state) {
  return state.left.crashes == budget_.crashes ? tables_.atRest(state, seats_) : InvariantSet{};
}

// Such a worker has no timers, before or after.
void Model::takeInertSteps(State& state) {
  for (int seat = 0; seat < seats_; ++seat)
    state.seats[seat].state = inertSteps_.after(state.world, state.seats[seat].state, seat);
}

bool Model::rememberOthers(const State& state) const {
  return tables_.anyRemembersOthers() &&
         std::ranges::any_of(std::span(state.seats).first(seats_), [&](const State::Seat& seat) {
           return tables_.worker(seat.state).others != 0;
         });
}

void Model::seatNewcomers(State& state, std::uint32_t named) const {
  bool anyAbsent = false;
  for (const State::Seat& seat : state.seats) named |= tables_.worker(seat.state).others;
  for (int seat = 0; seat < seats_; ++seat) {
    if ((named & seatBit(seat)) != 0) continue;
    if (state.seats[seat].state == endedState && state.left.unseated > 0)
      state.seats[seat] = {absentState, workerAt(settings_->workers - state.left.unseated--)};
    anyAbsent = anyAbsent || state.seats[seat].state == absentState;
  }
  if (!anyAbsent && state.left.unseated > 0)
    throw LabError(translatedPlural("more than {} worker can be busy at once",
                                    "more than {} workers can be busy at once", seatCount));
}

bool Model::sitsBefore(const Draft& draft, const State::Seat& one, const State::Seat& other,
                       bool byName) const {
  if (one.state != other.state) return one.state < other.state;
  if (one.state > endedState && tables_.worker(one.state).timerCount > 0) {
    const auto rangeOf = [&](const State::Seat& seat) {
      const TimerSource source = draft.timers[seat.firstTimer];
      const Zone& zone = zones_[draft.state.zone];
      return source.isNew()
                 ? std::pair(source.duration(), source.duration())
                 : std::pair(zone.mostLeft(source.timer()), zone.leastLeft(source.timer()));
    };
    return rangeOf(one) < rangeOf(other);
  }
  return byName && one.worker < other.worker;
}

/// Those whom the world names sit first, in its order, and the rest are sorted by their states.
void Model::reseat(Draft& draft) {
  State& state = draft.state;
  const Tables::WorldFacts& world = tables_.world(state.world);
  if (state.left.unseated > 0) seatNewcomers(state, world.namedMask);
  const auto before = state.seats;
  // Where the order of equals would show in the state, it must not depend on who they really are.
  const bool remembers = rememberOthers(state);
  int filled = 0;
  for (const int seat : world.named) state.seats[filled++] = before[seat];
  for (int seat = 0; seat < seats_; ++seat) {
    if ((world.namedMask & seatBit(seat)) != 0) continue;
    int place = filled++;
    for (; place > std::ssize(world.named) &&
           sitsBefore(draft, before[seat], state.seats[place - 1], !remembers);
         --place)
      state.seats[place] = state.seats[place - 1];
    state.seats[place] = before[seat];
  }
  if (world.seated != state.world) take(draft, draft.firstWorldTimer, &world.seatedTimers);
  state.world = world.seated;
  if (!remembers) return;

  Renaming renaming;
  for (int seat = 0; seat < seats_; ++seat) {
    const auto* const now =
        std::ranges::find(state.seats, before[seat].worker, &State::Seat::worker);
    renaming.set(seat, static_cast<int>(now - state.seats.begin()));
  }
  for (State::Seat& seat : std::span(state.seats).first(seats_)) {
    if (tables_.worker(seat.state).others != 0) seat.state = tables_.renamed(seat.state, renaming);
  }
}

}  // namespace locklab
