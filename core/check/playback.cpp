#include "check/playback.hpp"

#include <algorithm>

#include "step/objections.hpp"

namespace locklab {
namespace {

/// A stall reads best right after the worker's last command: "A checks, then stalls".
std::vector<Move> withStallsBroughtForward(std::vector<Move> moves) {
  for (std::size_t index = 0; index < moves.size(); ++index) {
    if (moves[index].kind != MoveKind::stall) continue;
    for (std::size_t at = index; at > 0 && moves[at - 1].worker != moves[at].worker &&
                                 moves[at - 1].worker != WorkerId::nobody;
         --at) {
      std::swap(moves[at], moves[at - 1]);
    }
  }
  return moves;
}

}  // namespace

std::vector<Move> preludeTo(const Move& move, const Scene& scene) {
  std::vector<Move> prelude;
  for (const WorkerId worker : scene.workerIds()) {
    const bool mustRun =
        move.kind == MoveKind::end ||
        (move.worker == worker && (move.sendsCommand() || move.kind == MoveKind::fail));
    if (mustRun && scene[worker].status.stalled) prelude.push_back({MoveKind::resume, worker});
    if (move.kind == MoveKind::advance && scene.isReady(worker))
      prelude.push_back({MoveKind::stall, worker});
  }
  return prelude;
}

Move inPlainWords(Move move, const Scene& scene) {
  if (move.kind == MoveKind::advance && scene.nextStop() == scene.now + move.duration)
    move.duration = {};
  return move;
}

std::optional<Run> playInStep(Lab& lab, const Settings& settings, std::span<const Move> way) {
  Session session(lab, settings);
  const Scene& scene = session.run().scene;
  for (std::size_t index = 0; index < way.size(); ++index) {
    Move move = way[index];
    for (const Move& first : preludeTo(move, scene)) session.play(first);
    // The search also stops at timers that are no stops for Step, such as a snapshot's.
    while (move.kind == MoveKind::advance && index + 1 < way.size() &&
           way[index + 1].kind == MoveKind::advance && move.duration > Millis{} &&
           way[index + 1].duration > Millis{} &&
           scene.now + move.duration < scene.nextTimer().value_or(Instant::max()))
      move.duration += way[++index].duration;
    move = inPlainWords(move, scene);
    if (!isAllowed(move, scene)) return std::nullopt;
    session.play(move);
  }
  const std::vector<Move> played = session.run().schedule();
  if (const std::vector<Move> neater = withStallsBroughtForward(played); neater != played) {
    session.goBack(0);
    for (const Move& move : neater) session.play(move);
  }
  return std::move(session).takeRun();
}

std::vector<Move> renamedInOrder(std::span<const Move> way) {
  std::map<WorkerId, WorkerId> names;
  std::vector<Move> renamed(way.begin(), way.end());
  for (Move& move : renamed) {
    if (move.worker == WorkerId::nobody) continue;
    move.worker = names.try_emplace(move.worker, workerAt(names.size())).first->second;
  }
  return renamed;
}

}  // namespace locklab
