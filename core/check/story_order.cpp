#include "check/story_order.hpp"

#include <algorithm>
#include <set>

namespace locklab {
namespace {

/// Some of the way's moves, made in some order.
struct Ordering {
  State state;
  std::vector<bool> made;
  std::vector<std::pair<Move, std::shared_ptr<const MoveDetail>>> moves;
  bool breaks = false;

  WorkerId lastWorker() const {
    return moves.empty() ? WorkerId::nobody : moves.back().first.worker;
  }
  bool goesOnWith(const Move& move) const {
    return move.worker == lastWorker() && move.worker != WorkerId::nobody;
  }
};

/// Each worker's next move, but none past a move of the clock, which waits for all before it.
std::vector<std::size_t> openMoves(const std::vector<Move>& way, const std::vector<bool>& made) {
  std::vector<std::size_t> open;
  std::set<WorkerId> seen;
  for (std::size_t index = 0; index < way.size(); ++index) {
    if (made[index]) continue;
    if (way[index].worker == WorkerId::nobody) return open.empty() ? std::vector{index} : open;
    if (seen.insert(way[index].worker).second) open.push_back(index);
  }
  return open;
}

std::optional<std::vector<Move>> timed(const Ordering& ordering, const Zone& start) {
  std::vector<TimerStep> steps;
  for (const auto& [move, detail] : ordering.moves) {
    if (detail) steps.push_back(detail->timers);
  }
  const auto durations = durationsOf(start, steps);
  if (!durations) return std::nullopt;
  std::vector<Move> moves;
  for (std::size_t index = 0; const auto& [move, detail] : ordering.moves) {
    for (const WorkerId worker : detail ? detail->stalledAsleep : std::vector<WorkerId>{})
      moves.push_back({MoveKind::stall, worker});
    moves.push_back(move);
    if (detail && detail->timers.delay) moves.back().duration = (*durations)[index];
    ++index;
  }
  return moves;
}

std::optional<std::vector<Move>> tell(Model& model, const State& start,
                                      const std::vector<Move>& way, std::size_t invariant,
                                      bool reorders) {
  constexpr std::size_t mostOrderings = 20'000;
  std::set<std::tuple<State, std::vector<bool>, WorkerId>> seen;
  std::vector<Successor> successors;
  // Going on with the same worker is free and a switch costs one, so a deque keeps them in order.
  std::deque<Ordering> queue{{start, std::vector<bool>(way.size())}};
  while (!queue.empty() && seen.size() < mostOrderings) {
    const Ordering ordering = std::move(queue.front());
    queue.pop_front();
    if (ordering.breaks) {
      if (auto moves = timed(ordering, model.zones()[start.zone])) return moves;
      continue;
    }
    if (!seen.emplace(ordering.state, ordering.made, ordering.lastWorker()).second) continue;
    model.successors(ordering.state, successors, Model::Listing::whole);
    for (const std::size_t index : openMoves(way, ordering.made)) {
      for (const Successor& next : successors) {
        if (next.move != way[index]) continue;
        Ordering longer{next.state, ordering.made, ordering.moves, next.broken[invariant]};
        longer.made[index] = true;
        longer.moves.emplace_back(next.move, next.detail);
        queue.insert(ordering.goesOnWith(next.move) ? queue.begin() : queue.end(),
                     std::move(longer));
      }
      if (!reorders) break;
    }
  }
  return std::nullopt;
}

}  // namespace

std::optional<std::vector<Move>> inStoryOrder(Model& model, const State& start,
                                              const std::vector<Move>& way, std::size_t invariant) {
  const auto asFound = tell(model, start, way, invariant, false);
  const auto neater = asFound ? tell(model, start, way, invariant, true) : std::nullopt;
  return neater ? neater : asFound;
}

}  // namespace locklab
