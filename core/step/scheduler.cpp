#include "step/scheduler.hpp"

namespace locklab {

Move idleMove(const Scene& scene) {
  for (const WorkerId worker : scene.workerIds()) {
    if (scene[worker].status.stalled && !scene[worker].resumesAt) return {MoveKind::resume, worker};
  }
  if (scene.nextStop() && !scene.onlyBackgroundRemains()) return {MoveKind::advance};
  if (!scene.inTransit.heldUp.empty())
    return {MoveKind::deliver, scene.inTransit.heldUp.front().worker};
  return {MoveKind::end};
}

std::optional<Move> TakingTurns::next(const Run& run) {
  const Scene& scene = run.scene;
  if (scene.over) return std::nullopt;
  const int previous = run.moves.empty() ? -1 : indexOf(run.moves.back().move.worker);
  for (std::size_t turn = 1; turn <= scene.workers.size(); ++turn) {
    const WorkerId worker = workerAt((previous + turn) % scene.workers.size());
    if (scene[worker].activity() == Activity::absent || scene.isReady(worker)) {
      return Move{MoveKind::step, worker};
    }
  }
  return idleMove(scene);
}

std::optional<Move> ByChance::next(const Run& run) {
  const Scene& scene = run.scene;
  if (scene.over) return std::nullopt;
  std::vector<Move> choices;
  std::optional<Move> arrival;
  for (const WorkerId worker : scene.workerIds()) {
    if (scene.isReady(worker)) choices.push_back({MoveKind::step, worker});
    if (!arrival && scene[worker].activity() == Activity::absent)
      arrival = {MoveKind::step, worker};
  }
  if (choices.empty() && (!arrival || (scene.nextStop() && !scene.onlyBackgroundRemains())))
    choices.push_back(idleMove(scene));
  if (arrival) choices.push_back(*arrival);
  return choices[dice_.below(choices.size())];
}

}  // namespace locklab
