#include "check/proof.hpp"

namespace locklab {

Proof::Proof(Model& model, const State& start, bool mergesZones)
    : model_(&model), mergesZones_(mergesZones), visited_(model.seats(), true, model.zones()) {
  offer(start);
}

void Proof::offer(const State& state) {
  const Visited::Index index = visited_.size();
  visited_.offerAtAnyDepth(state, mergesZones_);
  if (visited_.size() > index)
    waiting_[state.left.stalls + state.left.crashes + state.left.errors].push_back(index);
}

void Proof::exploreOne() {
  std::deque<Visited::Index>& first = waiting_.begin()->second;
  const Visited::Index index = first.front();
  first.pop_front();
  if (first.empty()) waiting_.erase(waiting_.begin());
  if (!visited_.isCovered(index)) {
    const State state = visited_[index];
    // A worker that ended early, by inert steps, might really have ended in any later state.
    inDoubt_ |= model_->atRest(state);
    model_->successors(state, successors_, Model::Listing::forProof);
    for (const Successor& successor : successors_) {
      inDoubt_ |= successor.broken;
      if (successor.move.kind != MoveKind::end) offer(successor.state);
    }
  }
  if (isExhausted() && !model_->inertStepsAreConfirmed()) inDoubt_.set();
}

}  // namespace locklab
