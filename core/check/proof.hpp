#pragma once

#include <map>

#include "check/model.hpp"
#include "check/visited.hpp"

namespace locklab {

/// A search that keeps no ways and cares nothing for their lengths, and so needs fewer states. It
/// allows more than can happen: what it does not break holds, and what it breaks is only in doubt.
class Proof {
 public:
  Proof(Model& model, const State& start, bool mergesZones);

  /// Explores the next state. Throws LabError or Reconsider.
  void exploreOne();
  bool isExhausted() const { return waiting_.empty(); }
  InvariantSet inDoubt() const { return inDoubt_; }

  std::size_t states() const { return visited_.size(); }
  std::size_t growthBytes() const {
    return std::max(visited_.growthBytes(), model_->growthBytes());
  }

 private:
  void offer(const State& state);

  Model* model_;
  bool mergesZones_;
  Visited visited_;
  /// By the faults left, most first, as those states often stand for the others.
  std::map<int, std::deque<Visited::Index>, std::greater<>> waiting_;
  std::vector<Successor> successors_;
  InvariantSet inDoubt_;
};

}  // namespace locklab
