#pragma once

#include "check/model.hpp"
#include "check/visited.hpp"

namespace locklab {

/// One search through a model's states. It can be run a little at a time.
class BreadthFirst {
 public:
  BreadthFirst(Model& model, const State& start, bool dominance);

  /// Explores the next state. Throws LabError or Reconsider.
  void exploreOne();
  bool isExhausted() const { return next_ == visited_.size(); }
  InvariantSet broken() const { return broken_; }
  /// A shortest way to break one of those.
  std::vector<Move> wayTo(std::size_t invariant);

  std::size_t states() const { return visited_.size(); }
  /// A measure of the time spent that is the same on every machine.
  std::size_t effort() const { return next_ + 16 * model_->tables().movesWorkedOut(); }
  std::size_t growthBytes() const {
    return std::max(visited_.growthBytes(), model_->growthBytes());
  }

 private:
  Model* model_;
  State start_;
  Visited visited_;
  Visited::Index next_ = 0;
  Visited::Index firstOfNextDepth_ = 0;
  std::vector<Successor> successors_;
  InvariantSet broken_;
  std::array<Visited::Index, mostInvariants> brokenFrom_{};
};

}  // namespace locklab
