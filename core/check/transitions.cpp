#include "check/transitions.hpp"

#include "base/ensure.hpp"
#include "code/lock.hpp"
#include "judge/run.hpp"

namespace locklab {
namespace {

using Timer = WorkerState::Timer;

bool onlyPrepares(const WorkerGraph::Edge& edge) {
  return edge.retiredTokens.empty() && std::ranges::all_of(edge.marks, [](const Event& mark) {
           return mark.kind == EventKind::began || mark.kind == EventKind::poised;
         });
}

bool isSilent(const WorkerGraph::Edge& edge) {
  return onlyPrepares(edge) && !edge.marks.empty() && edge.marks.back().exchange() != nullptr;
}

/// No invariant judges such an event, and nothing in a world remembers it.
bool concernsOnlyItsWorker(const Event& event) {
  constexpr std::array kinds{EventKind::arrived, EventKind::began,   EventKind::poised,
                             EventKind::command, EventKind::stalled, EventKind::resumed};
  return std::ranges::count(kinds, event.kind) > 0;
}

}  // namespace

std::optional<ServerId> serverReadBy(WorkerAction action, const WorkerStatus& status) {
  if (action.kind != WorkerAction::Kind::move || action.move != MoveKind::step) return std::nullopt;
  return status.tasks.at(indexOf(action.task.value_or(status.frontTask()))).sendsTo;
}

/// A world and at most one worker, as the engine sees a state.
class Transitions::Scope : public LabState {
 public:
  Scope(Transitions& owner, World& world, TimerSet firing = 0, WorkerState state = {},
        WorkerId seat = workerAt(0))
      : owner_(&owner),
        world_(&world),
        before_(state),
        state_(std::move(state)),
        process_(owner.graph_, seat, state_.node),
        servers_(*owner.lab_, *owner.settings_, owner.reductions_, world, firing),
        engine_(*owner.settings_, *this, servers_, owner.lab_->watch) {}

  Engine& engine() { return engine_; }
  InvariantSet broken() const { return broken_; }
  /// Whether all that happened concerns only the worker, who sent one command there or else none.
  bool isLocalTo(std::optional<ServerId> server) const {
    return isLocal_ && retiredTokens().empty() &&
           (server ? sentTo_ == std::vector{*server} : sentTo_.empty());
  }
  bool wentUnanswered() const { return wentUnanswered_; }
  const Names& retiredTokens() const { return process_.retiredTokens(); }

  /// The worker as the move has left it, and where its timers come from.
  WorkerState stateAfter(TimerSources& timers) {
    if (state_.status.ended()) return WorkerState::ended();
    state_.node = process_.node();
    const Request* ofMain = process_.request(TaskId::main);
    state_.pausesFreely = owner_->reductions_.freeRetries && ofMain != nullptr &&
                          ofMain->kind == Request::Kind::retryPause;
    state_.timed.clear();
    for (std::size_t index = state_.pausesFreely ? 1 : 0; index < state_.status.tasks.size();
         ++index) {
      const TaskId task = taskAt(index);
      const TaskStatus& status = state_.status.tasks[index];
      if (!status.waits() || status.endless || isDue({}, task)) continue;
      state_.timed.push_back(task);
      const auto old = std::ranges::find(before_.timed, task);
      ensure(sleeps_.contains(task) || old != before_.timed.end(), "a sleeping task has a timer");
      timers.push_back(sleeps_.contains(task)
                           ? TimerSource::starting(sleeps_.at(task))
                           : TimerSource::existing(static_cast<int>(old - before_.timed.begin())));
    }
    if (state_.ownTimer == Timer::running)
      timers.push_back(
          ownTimer_.value_or(TimerSource::existing(static_cast<int>(before_.timed.size()))));
    return state_;
  }

  void start(WorkerId /*worker*/) override { process_.start(state_.symmetryClass); }
  Process& process(WorkerId /*worker*/) override { return process_; }
  const WorkerStatus& status(WorkerId /*worker*/) const override { return state_.status; }
  const JudgeState& judgeState() const override { return world_->judgeState; }
  const Signals& inTransit() const override { return world_->inTransit; }
  bool isDue(WorkerId /*worker*/, TaskId task) const override {
    return std::ranges::count(state_.due, task) > 0;
  }

  void record(Event event) override {
    SearchLab& lab = *owner_->lab_;
    lab.seen.add(event);
    if (lab.firstRedisError.empty()) lab.firstRedisError = redisErrorIn(event);
    judgeEvent(owner_->judged_, world_->judgeState, event,
               [&](InvariantId id, Breach) { broken_.set(indexOf(id)); });
    isLocal_ = isLocal_ && concernsOnlyItsWorker(event);
    if (event.kind == EventKind::command) sentTo_.push_back(event.exchange()->server);
    world_->inTransit.apply(event);
    if (event.worker != process_.id()) return;
    state_.status.apply(event);
    if (const Exchange* sent = event.isAction() ? event.exchange() : nullptr)
      wentUnanswered_ =
          wentUnanswered_ || sent->replyLost ||
          (event.kind == EventKind::command && sent->reply.kind == Reply::Kind::silence);
    const bool sleeps = event.kind == EventKind::slept || event.kind == EventKind::taskSlept ||
                        event.kind == EventKind::blocked;
    if (sleeps && event.find<Millis>() != nullptr) sleeps_[event.task] = event.as<Millis>();
    std::erase_if(state_.due, [&](TaskId task) {
      const auto& tasks = state_.status.tasks;
      return (sleeps && task == event.task) || indexOf(task) >= tasks.size() ||
             !tasks[indexOf(task)].waits();
    });
  }

  Millis unixTime() override {
    servers_.rely(TimeUse::clock);
    return LabClock::epoch + world_->now;
  }
  void startTimer(WorkerId /*worker*/, Millis duration) override {
    state_.ownTimer = duration > Millis{} ? Timer::running : Timer::runOut;
    ownTimer_ = TimerSource::starting(duration);
  }
  bool stopTimer(WorkerId /*worker*/) override {
    return std::exchange(state_.ownTimer, Timer::none) == Timer::running;
  }

 private:
  Transitions* owner_;
  World* world_;
  WorkerState before_;
  WorkerState state_;
  GraphProcess process_;
  RememberedServers servers_;
  Engine engine_;
  InvariantSet broken_;
  bool isLocal_ = true;
  std::vector<ServerId> sentTo_;
  bool wentUnanswered_ = false;
  std::map<TaskId, Millis> sleeps_;  ///< Those that began in this move.
  std::optional<TimerSource> ownTimer_;
};

Transitions::Transitions(SearchLab& lab, const Settings& settings, Reductions reductions)
    : lab_(&lab),
      settings_(&settings),
      judged_(judgedIn(settings)),
      reductions_(reductions),
      graph_(settings, reductions) {}

MoveResult Transitions::ofWorker(WorkerAction action, World& world, WorkerState& state,
                                 WorkerId seat) {
  MoveResult result = apply(action, world, state, seat);
  anyPausedFreely_ = anyPausedFreely_ || state.pausesFreely;
  result.isLocal = result.isLocal && !state.pausesFreely;
  if (state.pausesFreely) treatAsAbsentIfAlike(world, state, seat, result);
  return result;
}

MoveResult Transitions::apply(WorkerAction action, World& world, WorkerState& state,
                              WorkerId seat) {
  Scope scope(*this, world, 0, state, seat);
  const Move move{.kind = action.move, .worker = seat, .task = action.task};
  if (action.kind == WorkerAction::Kind::move) {
    scope.engine().applyToWorker(move);
  } else if (action.kind == WorkerAction::Kind::wake) {
    scope.engine().wake(seat);
  } else if (action.kind == WorkerAction::Kind::unblock) {
    scope.engine().unblock(seat);
  } else {
    scope.engine().endPause(
        seat, action.kind == WorkerAction::Kind::retry ? Input::Kind::reply : Input::Kind::giveUp);
  }
  if (scope.wentUnanswered()) world.left.charge(move);
  for (const std::string& token : scope.retiredTokens()) {
    const auto retire = [&](std::string_view text) {
      return std::string(text == token ? "retired" : text);
    };
    for (auto* states : {&world.servers, &world.snapshots}) {
      for (ServerState& server : *states) server.rewrite(retire);
    }
    for (Signals::Item& late : world.inTransit.heldUp)
      late.exchange.command = rewrittenBy(retire, late.exchange.command);
  }
  MoveResult result{scope.broken(), scope.engine().hasLocksToProbe(),
                    !move.sendsCommand() || !move.isFault() || scope.wentUnanswered()};
  const std::optional<ServerId> server = serverReadBy(action, state.status);
  // A step that sends nothing has looked at a mutex.
  const bool steps = action.kind == WorkerAction::Kind::move && move.sendsCommand();
  // What is on its way to a worker is on no server.
  const bool readsSignals =
      settings_->lock->traits.waitsForSignal || action.kind == WorkerAction::Kind::unblock;
  result.isLocal =
      result.broken.none() && !readsSignals && (server || !steps) && scope.isLocalTo(server);
  state = scope.stateAfter(result.workerTimers);
  return result;
}

/// A worker whose next attempt would be like a first, and whose giving up would change nothing, is
/// like one that has yet to arrive.
void Transitions::treatAsAbsentIfAlike(const World& world, WorkerState& state, WorkerId seat,
                                       MoveResult& outcome) {
  if (state.status.stalled || state.status.tasks.size() > 1 || state.ownTimer != Timer::none)
    return;
  const WorkerGraph::Edge& arrival = graph_.start(state.symmetryClass);
  const WorkerGraph::Edge& retry = graph_.follow(state.node.value_or(NodeId{}), TaskId::main, {});
  if (retry.to != arrival.to || !onlyPrepares(arrival) || !onlyPrepares(retry)) return;
  World afterwards = world;
  WorkerState givenUp = state;
  const MoveResult givingUp = apply({WorkerAction::Kind::giveUp}, afterwards, givenUp, seat);
  if (!givenUp.status.ended() || afterwards != world) return;
  state = WorkerState::absent(state.symmetryClass);
  outcome.broken |= givingUp.broken;
  outcome.needsProbe = true;
}

MoveResult Transitions::ofWorld(const Move& move, World& world, TimerSet firing) {
  Scope scope(*this, world, firing);
  if (move.kind == MoveKind::advance) {
    scope.engine().passTime(move.duration);
  } else {
    scope.engine().applyToServers(move);
  }
  return {scope.broken(), scope.engine().hasLocksToProbe()};
}

InvariantSet Transitions::atRest(World world, const LockUse& use) {
  Scope scope(*this, world);
  scope.engine().probeAllAtRest(use);
  return scope.broken();
}

InvariantSet Transitions::whileWaiting(World world, const IdleWaiters& waiters) {
  Scope scope(*this, world);
  scope.engine().probeWhileWaiting(waiters);
  return scope.broken();
}

InvariantSet Transitions::atEnd(World world, std::uint32_t lingering) {
  Scope scope(*this, world);
  scope.engine().end(
      [&](WorkerId seat) { return (lingering >> static_cast<unsigned>(indexOf(seat)) & 1U) != 0; });
  return scope.broken();
}

bool Transitions::arrivesSilently(const WorkerState& state) {
  return isSilent(graph_.start(state.symmetryClass));
}

bool Transitions::wakesSilently(const WorkerState& state, TaskId task) {
  return state.isBlocked(task) || isSilent(graph_.follow(state.node.value_or(NodeId{}), task, {}));
}

}  // namespace locklab
