#include "step/player.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <list>

#include "step/following.hpp"
#include "step/rules.hpp"

namespace locklab {
namespace {

Move moveFor(const Fault& fault) {
  constexpr std::array kinds{MoveKind::stall, MoveKind::crash, MoveKind::fail};
  return {kinds.at(static_cast<std::size_t>(fault.kind)), fault.worker, fault.duration};
}

/// Plays what schedulers choose, and puts the settings' faults in between.
class Player {
 public:
  Player(Session& session, const Scenario& scenario, std::stop_token stop)
      : session_(&session),
        stop_(std::move(stop)),
        dice_(~scenario.seed.value_or(0)),
        spared_(scenario.settings.workers) {
    for (const Fault& fault : scenario.settings.faults) {
      pending_.push_back({fault, RunWatch(fault.worker, session.resolved(fault.point))});
    }
  }

  void play(Scheduler& scheduler, int beat) {
    while (const auto move = scheduler.next(session_->run())) {
      if (stop_.stop_requested()) throw LabError("it was stopped");
      if (move->kind == MoveKind::step && beat < 0 && struckFirst(move->worker)) continue;
      if (move->kind == MoveKind::step && awaitsFaultOnArrival(move->worker)) {
        session_->play({MoveKind::arrive, move->worker}, beat);
        if (strikeAtPoints(beat) || !isAllowed(*move, session_->run().scene)) continue;
      }
      session_->play(*move, beat);
      strikeAtPoints(beat);
    }
  }

  void noteMissedFaults() {
    for (const Pending& missed : pending_) session_->note(missedFaultNote(missed.fault));
  }

 private:
  struct Pending {
    Fault fault;
    RunWatch watch;
  };

  /// A point may lie between a worker's arrival and its first command.
  bool awaitsFaultOnArrival(WorkerId worker) const {
    return session_->run().scene[worker].activity == Activity::absent &&
           std::ranges::any_of(pending_,
                               [&](const Pending& each) { return each.fault.worker == worker; });
  }

  bool strikeAtPoints(int beat) {
    return 0 < pending_.remove_if([&](Pending& each) {
      const Move move = moveFor(each.fault);
      if (!each.watch.reached(session_->run()) || !isAllowed(move, session_->run().scene))
        return false;
      session_->play(move, beat);
      return true;
    });
  }

  /// The dice are thrown once before each command, so not again after a stall.
  bool struckFirst(WorkerId worker) {
    const Run& run = session_->run();
    if (!run.scene.isReady(worker)) return false;
    auto spared = spared_.at(indexOf(worker));
    const auto fault =
        spared ? std::nullopt : randomFault(run.settings, worker, run.scene[worker].phase, dice_);
    spared = fault && fault->kind == FaultKind::stall;
    if (fault) session_->play(moveFor(*fault));
    return fault.has_value();
  }

  Session* session_;
  std::stop_token stop_;
  Dice dice_;
  std::vector<bool> spared_;
  std::list<Pending> pending_;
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
          fmt::format("{}: cannot {}: {}", directive.place, directive.text, following.shortfall()));
    }
    session.note(
        fmt::format("\"{}\" does not fit this run: {}.", directive.text, following.shortfall()));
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
