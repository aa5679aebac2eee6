#include "check/challenge.hpp"

#include "base/language.hpp"
#include "check/playback.hpp"
#include "check/search.hpp"
#include "code/lock.hpp"

namespace locklab {

namespace {

bool scores(const Move& move) {
  return move.kind != MoveKind::stall && move.kind != MoveKind::resume;
}

}  // namespace

FaultBudget budgetLeft(FaultBudget budget, const Run& run, std::size_t moveCount) {
  for (const PlayedMove& played : std::span(run.moves).first(moveCount)) {
    budget.charge(played.move);
  }
  return budget;
}

std::string budgetObjection(const Move& move, FaultBudget left) {
  return left.covers(move) ? "" : translated("the budget has no such fault left");
}

int scoreOf(const Run& run, std::size_t moveCount) {
  int score = 0;
  for (const PlayedMove& played : std::span(run.moves).first(moveCount)) {
    if (scores(played.move)) ++score;
  }
  return score;
}

Hint hintFor(Lab& lab, const Run& run, std::size_t moveCount, InvariantId target,
             FaultBudget budget, const CheckControl& control) {
  const Scene scene = run.sceneAfter(run.eventsAfter(moveCount));
  if (scene.over) return {};
  if (!run.settings.lock->beyondCheck.empty())
    throw LabError(
        translated("this lock cannot be checked: {}", translation(run.settings.lock->beyondCheck)));
  SearchTask task{
      .settings = run.settings, .budget = budget, .wanted = InvariantSet().set(indexOf(target))};
  for (std::size_t index = 0; index < moveCount; ++index) {
    Move& move = task.prefix.emplace_back(run.moves[index].move);
    if (move.kind == MoveKind::advance)
      move.duration = run.events[run.eventsAfter(index)].as<Millis>();
  }
  LimitGuard guard(control);
  SearchLab searchLab(lab, run.settings, guard);
  const SearchResult found = search(searchLab, task);
  const auto& way = found.ways.at(indexOf(target));
  if (!way && !found.failure.empty()) throw LabError(found.failure);
  if (!way) return {.states = found.states};
  const std::vector<Move> prelude = preludeTo(way->front(), scene);
  const Move first = prelude.empty() ? way->front() : prelude.front();
  return {inPlainWords(first, scene), static_cast<int>(std::ranges::count_if(*way, scores)),
          found.states};
}

}  // namespace locklab
