#include "step/player.hpp"

#include <algorithm>
#include <list>

#include "base/language.hpp"
#include "step/following.hpp"
#include "step/objections.hpp"

namespace locklab {
namespace {

/// Plays what schedulers choose, and puts the settings' faults in between.
class Player {
 public:
  Player(Session& session, const Scenario& scenario, std::stop_token stop)
      : session_(&session),
        stop_(std::move(stop)),
        dice_(~scenario.seed.value_or(0)),
        spared_(scenario.settings.workers) {
    for (const Fault& fault : scenario.settings.faults) {
      if (fault.worker == WorkerId::nobody) {
        timed_.emplace(fault.time, fault);
      } else {
        pending_.push_back({fault, RunWatch(fault.worker, session.resolved(fault.point))});
      }
    }
  }

  void play(Scheduler& scheduler, int beat) {
    strikeOnTime(beat);
    while (const auto move = scheduler.next(session_->run())) {
      if (stop_.stop_requested()) throw LabError(translated("it was stopped"));
      if (move->kind == MoveKind::step && beat < 0 && struckFirst(move->worker)) continue;
      if (move->kind == MoveKind::step && awaitsFaultOnArrival(move->worker)) {
        session_->play({MoveKind::arrive, move->worker}, beat);
        if (strikeAtPoints(beat) || !isAllowed(*move, session_->run().scene)) continue;
      }
      play(upToNextFault(beat < 0 ? withoutEarlyDelivery(*move) : *move), beat);
      strikeOnTime(beat);
      strikeAtPoints(beat);
    }
  }

  void noteMissedFaults() {
    for (const Pending& missed : pending_)
      session_->note(missedFaultNote(missed.fault, missed.objection));
    for (const auto& [time, missed] : timed_) session_->note(missedFaultNote(missed));
  }

 private:
  struct Pending {
    Fault fault;
    RunWatch watch;
    std::string objection;
  };

  /// A request that is held up for some time has its delivery among the timed faults.
  void play(const Move& move, int beat) {
    const Scene& scene = session_->run().scene;
    const std::size_t heldUp = scene.inTransit.heldUp.size();
    session_->play(move, beat);
    if (move.duration == Millis{} || scene.inTransit.heldUp.size() <= heldUp) return;
    const Move delivery{MoveKind::deliver, move.worker};
    timed_.emplace(wholeMillis(scene.now) + move.duration,
                   Fault{.move = delivery, .text = textOf(delivery)});
  }

  Move withoutEarlyDelivery(const Move& move) const {
    const Scene& scene = session_->run().scene;
    if (move.kind != MoveKind::deliver) return move;
    const auto due =
        std::ranges::find(timed_, move, [](const auto& each) { return each.second.move; });
    if (due == timed_.end()) return move;
    return {.kind = MoveKind::advance,
            .duration = scene.nextStop() ? Millis{} : due->first - wholeMillis(scene.now)};
  }

  /// The clock stops for a fault that is due before the next timer.
  Move upToNextFault(Move move) const {
    const Scene& scene = session_->run().scene;
    if (move.kind != MoveKind::advance || timed_.empty()) return move;
    const Instant target = move.duration.count() > 0 ? scene.now + move.duration
                                                     : scene.nextStop().value_or(scene.now);
    if (timed_.begin()->first < target)
      move.duration = timed_.begin()->first - wholeMillis(scene.now);
    return move;
  }

  void strikeOnTime(int beat) {
    const Scene& scene = session_->run().scene;
    for (; !timed_.empty() && timed_.begin()->first <= scene.now; timed_.erase(timed_.begin())) {
      const Fault& fault = timed_.begin()->second;
      if (const std::string objection = objectionTo(fault.move, scene); objection.empty()) {
        session_->play(fault.move, beat);
      } else {
        session_->note(missedFaultNote(fault, objection));
      }
    }
  }

  /// A point may lie between a worker's arrival and its first command.
  bool awaitsFaultOnArrival(WorkerId worker) const {
    return session_->run().scene[worker].activity() == Activity::absent &&
           std::ranges::any_of(pending_,
                               [&](const Pending& each) { return each.fault.worker == worker; });
  }

  bool strikeAtPoints(int beat) {
    return 0 < pending_.remove_if([&](Pending& each) {
      if (!each.watch.reached(session_->run())) return false;
      each.objection = objectionTo(each.fault.move, session_->run().scene);
      if (!each.objection.empty()) return false;
      play(each.fault.move, beat);
      return true;
    });
  }

  /// The dice are thrown once before each command, so not again after a stall.
  bool struckFirst(WorkerId worker) {
    const Run& run = session_->run();
    if (!run.scene.isReady(worker)) return false;
    auto spared = spared_.at(indexOf(worker));
    const auto fault =
        spared ? std::nullopt : randomFault(run.settings, worker, run.scene[worker].phase(), dice_);
    spared = fault && fault->kind == MoveKind::stall;
    if (fault) session_->play(*fault);
    return fault.has_value();
  }

  Session* session_;
  std::stop_token stop_;
  Dice dice_;
  std::vector<bool> spared_;
  std::list<Pending> pending_;
  std::multimap<Millis, Fault> timed_;
};

void playAll(Session& session, const Scenario& scenario, const std::stop_token& stop) {
  std::vector<Directive> schedule = scenario.schedule;
  for (Directive& directive : schedule) directive.point = session.resolved(directive.point);
  Player player(session, scenario, stop);
  for (int beat = 0; const Directive& directive : schedule) {
    Following following(directive, session.run());
    player.play(following, beat++);
    if (following.shortfall().empty()) continue;
    if (!scenario.adapted) {
      throw InputError(
          translated("{}: cannot {}: {}", directive.place, directive.text, following.shortfall()));
    }
    session.note(
        translated("\"{}\" does not fit this run: {}.", directive.text, following.shortfall()));
  }
  TakingTurns inTurns;
  ByChance byChance(scenario.seed.value_or(0));
  player.play(scenario.seed ? static_cast<Scheduler&>(byChance) : inTurns, -1);
  player.noteMissedFaults();
}

}  // namespace

Run playScenario(Lab& lab, const Scenario& scenario, const std::stop_token& stop) {
  Session session(lab, scenario.settings);
  std::string failure;
  try {
    playAll(session, scenario, stop);
  } catch (const LabError& error) {
    failure = error.what();
  }
  Run run = std::move(session).takeRun();
  run.caveats.failure = failure;
  return run;
}

Run playMoves(Lab& lab, const Settings& settings, std::span<const Move> moves) {
  Session session(lab, settings);
  for (const Move& move : moves) session.play(move);
  return std::move(session).takeRun();
}

}  // namespace locklab
