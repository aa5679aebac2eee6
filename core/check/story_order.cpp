#include "check/story_order.hpp"

#include <algorithm>
#include <set>

namespace locklab {
namespace {

/// Some of the way's moves, made in some order.
struct Telling {
  State state;
  std::vector<bool> made;
  std::vector<Move> moves;
  bool breaks = false;

  WorkerId lastWorker() const { return moves.empty() ? WorkerId::nobody : moves.back().worker; }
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

}  // namespace

std::vector<Move> inStoryOrder(Model& model, const State& start, const std::vector<Move>& way,
                               std::size_t invariant) {
  constexpr std::size_t mostTellings = 20'000;
  std::set<std::tuple<WorldId, decltype(State::seats), std::vector<bool>, WorkerId>> seen;
  std::vector<Successor> successors;
  // Going on with the same worker is free and a switch costs one, so a deque keeps them in order.
  std::deque<Telling> queue{{start, std::vector<bool>(way.size())}};
  while (!queue.empty() && seen.size() < mostTellings) {
    const Telling telling = std::move(queue.front());
    queue.pop_front();
    if (telling.breaks) return telling.moves;
    if (!seen.emplace(telling.state.world, telling.state.seats, telling.made, telling.lastWorker())
             .second) {
      continue;
    }
    model.successors(telling.state, successors, true);
    for (const std::size_t index : openMoves(way, telling.made)) {
      const auto next = std::ranges::find(successors, way[index], &Successor::move);
      if (next == successors.end()) continue;
      Telling longer{next->state, telling.made, telling.moves, next->broken[invariant]};
      longer.made[index] = true;
      longer.moves.push_back(way[index]);
      const bool goesOn = way[index].worker == telling.lastWorker();
      queue.insert(goesOn ? queue.begin() : queue.end(), std::move(longer));
    }
  }
  return way;
}

}  // namespace locklab
