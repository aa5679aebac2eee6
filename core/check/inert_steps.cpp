#include "check/inert_steps.hpp"

#include <algorithm>

#include "engine/redis_errors.hpp"

namespace locklab {
namespace {

/// It names nobody, and has all of its budget.
constexpr WorldId firstWorld = 0;

/// Only its own next move can change it: no timer can, and no other task.
bool isSelfContained(const Tables::WorkerFacts& worker) {
  const WorkerState& state = worker.state;
  return state.status.tasks.size() == 1 && state.timed.empty() && state.due.empty() &&
         state.ownTimer == WorkerState::Timer::none && worker.others == 0;
}

/// The lock server that its next step sends to, outside its work.
std::optional<ServerId> lockServerOf(const WorkerState& state) {
  const TaskStatus& task = state.status.main();
  const bool sends = task.activity == Activity::ready && !task.receives &&
                     task.phase != Phase::work && task.sendsTo && holdsLocks(*task.sendsTo);
  return sends ? task.sendsTo : std::nullopt;
}

}  // namespace

WorkerStateId InertSteps::after(WorldId world, WorkerStateId state, int seat) {
  // Code may go round in a loop of them.
  constexpr int mostInARow = 32;
  for (int taken = 0; taken < mostInARow && state > endedState; ++taken) {
    const std::optional<Step> step = stepOf(state);
    if (!step || !applies(*step, world, seat)) break;
    state = step->next;
  }
  return state;
}

void InertSteps::meet(WorldId world) {
  if (world >= isMet_.size()) isMet_.resize(world + 1);
  if (!isMet_[world]) worlds_.push_back(world);
  isMet_[world] = true;
}

bool InertSteps::areConfirmed() {
  for (const auto& [id, step] : guesses_) {
    for (const WorldId world : worlds_) {
      if (!isInertIn(world, id, step)) return false;
    }
  }
  // A step that applied must go on applying until the worker would really have taken it.
  return guesses_.empty() || !tables_->anyTokenSpread();
}

std::optional<InertSteps::Step> InertSteps::stepOf(WorkerStateId id) {
  if (id >= findings_.size()) findings_.resize(id + 1);
  if (!findings_[id].isMade) {
    const Tables::WorkerFacts& worker = tables_->worker(id);
    std::optional<Step> step;
    if (isSelfContained(worker) && lockServerOf(worker.state))
      step = worker.state.status.stalled ? guessForStalled(id) : guess(id);
    findings_[id] = {true, step};
  }
  return findings_[id].step;
}

std::optional<InertSteps::Step> InertSteps::guess(WorkerStateId id) {
  const std::optional<Tables::Effect> effect = tried(MoveKind::step, firstWorld, id, 0);
  if (!effect || !isSelfContained(tables_->worker(effect->state))) return std::nullopt;
  const WorkerState& now = tables_->worker(id).state;
  const WorkerState& next = tables_->worker(effect->state).state;
  // Where it goes on, it holds up the clock as before, and a crash does the same.
  const bool goesOn = effect->isLocal && lockServerOf(next) &&
                      next.status.main().phase == now.status.main().phase &&
                      next.status.lockInUse == now.status.lockInUse;
  if (!goesOn && next.node && !next.pausesFreely) return std::nullopt;

  const Step step{effect->state, goesOn ? lockServerOf(now) : std::nullopt};
  if (!isInertUnheard(id, step)) return std::nullopt;
  if (!std::ranges::all_of(worlds_, [&](WorldId world) { return isInertIn(world, id, step); }))
    return std::nullopt;
  guesses_.emplace_back(id, step);
  return step;
}

// It would take the step once it was resumed, so it may as well have been stalled after it.
std::optional<InertSteps::Step> InertSteps::guessForStalled(WorkerStateId id) {
  const auto with = [&](WorkerStateId other, bool stalled) {
    WorkerState state = tables_->worker(other).state;
    state.status.stalled = stalled;
    return tables_->numberOf(state);
  };
  std::optional<Step> step = stepOf(with(id, false));
  if (step && step->server) step->next = with(step->next, true);
  return step;
}

bool InertSteps::applies(const Step& step, WorldId world, int seat) const {
  const Tables::WorldFacts& facts = tables_->world(world);
  const std::uint32_t named =
      step.server ? facts.servers.at(indexOf(*step.server)).namedMask : facts.namedMask;
  return (named & seatBit(seat)) == 0;
}

bool InertSteps::isInertIn(WorldId world, WorkerStateId id, const Step& step) {
  const std::uint32_t named = tables_->world(world).namedMask;
  // One seat that the world does not name stands for all such.
  bool triedUnnamed = false;
  for (int seat = 0; seat < seats_; ++seat) {
    if (!applies(step, world, seat)) continue;
    if ((named & seatBit(seat)) == 0 && std::exchange(triedUnnamed, true)) continue;
    const std::optional<Tables::Effect> effect = tried(MoveKind::step, world, id, seat);
    if (!effect || effect->world != world || effect->worldTimers != nullptr ||
        effect->state != step.next || effect->broken != 0 || (step.server && !effect->isLocal))
      return false;
  }
  return true;
}

// To lose its reply must do nothing but spend the budget.
bool InertSteps::isInertUnheard(WorkerStateId id, const Step& step) {
  World expected = tables_->world(firstWorld).world;
  if (expected.left.lostReplies == 0) return true;
  --expected.left.lostReplies;
  const std::optional<Tables::Effect> effect = tried(MoveKind::loseReply, firstWorld, id, 0);
  return effect && effect->state == step.next && effect->broken == 0 &&
         tables_->world(effect->world).world == expected;
}

std::optional<Tables::Effect> InertSteps::tried(MoveKind move, WorldId world, WorkerStateId id,
                                                int seat) {
  try {
    return tables_->ofWorker(WorkerAction::of(move), world, id, seat);
  } catch (const RefusedCommand&) {
    // Perhaps no schedule sends it there. If one does, the search says so when it gets that far.
    return std::nullopt;
  }
}

}  // namespace locklab
