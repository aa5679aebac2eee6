#pragma once

#include "judge/run.hpp"

namespace locklab {

/// Step runs of one scenario on several locks, lined up so that one cursor can go through them all.
class Alignment {
 public:
  struct Parting {
    std::size_t position = 0;
    std::string sentence;
  };

  explicit Alignment(std::span<const Run> runs);

  /// The cursor goes from 0, before any move, to this.
  std::size_t length() const { return played_.front().size() - 1; }
  /// How many of its moves a run has played at a position.
  std::size_t movesAt(std::size_t run, std::size_t position) const {
    return played_[run][position];
  }
  std::size_t positionOf(std::size_t run, int step) const;
  /// Where some worker first fares differently; none if all fare the same throughout.
  const std::optional<Parting>& parting() const { return parting_; }

  /// "They first differ at step 10. With ttl, …"
  std::string account() const;

 private:
  void lineUp(std::span<const Run> runs);
  void findParting(std::span<const Run> runs);

  std::vector<std::vector<std::size_t>> played_;
  std::optional<Parting> parting_;
};

}  // namespace locklab
