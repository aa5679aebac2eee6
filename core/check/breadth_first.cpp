#include "check/breadth_first.hpp"

#include <algorithm>

#include "base/ensure.hpp"

namespace locklab {

BreadthFirst::BreadthFirst(Model& model, const State& start, bool dominance)
    : model_(&model), start_(start), visited_(model.seats(), dominance, model.zones()) {
  visited_.offer(start, 0, 0);
}

void BreadthFirst::exploreOne() {
  if (next_ == firstOfNextDepth_) firstOfNextDepth_ = visited_.size();
  successors_.clear();
  if (!visited_.isCovered(next_)) model_->successors(visited_[next_], successors_);
  for (const Successor& successor : successors_) {
    const InvariantSet news = successor.broken & ~broken_;
    for (std::size_t invariant = 0; news.any() && invariant < mostInvariants; ++invariant) {
      if (news[invariant]) brokenFrom_.at(invariant) = next_;
    }
    broken_ |= news;
    if (successor.move.kind != MoveKind::end)
      visited_.offer(successor.state, next_, firstOfNextDepth_);
  }
  ++next_;
}

// Walks the chain of parents forwards again, this time following who sits where.
std::vector<Move> BreadthFirst::wayTo(std::size_t invariant) {
  std::vector<Visited::Index> chain;
  for (auto index = brokenFrom_.at(invariant); index != 0; index = visited_.parentOf(index))
    chain.push_back(index);
  std::vector<Move> way;
  State state = start_;
  const auto take = [&](const auto& fits) {
    model_->successors(state, successors_);
    const auto taken = std::ranges::find_if(successors_, fits);
    ensure(taken != successors_.end(), "a state has the same moves each time");
    way.push_back(taken->move);
    state = taken->state;
  };
  for (const Visited::Index index : chain | std::views::reverse)
    take([&](const Successor& next) {
      return next.move.kind != MoveKind::end && visited_.isAt(index, next.state);
    });
  take([&](const Successor& next) { return next.broken[invariant]; });
  return way;
}

}  // namespace locklab
