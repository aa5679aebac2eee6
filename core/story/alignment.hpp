#pragma once

#include "judge/run.hpp"

namespace locklab {

Names codeNamesOf(std::span<const Run> runs);

/// Step runs of one scenario on several locks, lined up so that one cursor can go through them all.
class Alignment {
 public:
  struct Parting {
    std::size_t position = 0;
    std::string sentence;
  };

  Alignment(std::span<const Run> runs, const Names& names);
  explicit Alignment(std::span<const Run> runs) : Alignment(runs, codeNamesOf(runs)) {}

  /// The cursor goes from 0, before any move, to this.
  std::size_t length() const { return played_.front().size() - 1; }
  /// How many of its moves a run has played at a position.
  std::size_t movesAt(std::size_t run, std::size_t position) const {
    return played_[run][position];
  }
  std::size_t positionOf(std::size_t run, int step) const;
  /// The first difference that bears on the outcome; none if every worker has the same outcome.
  const std::optional<Parting>& parting() const { return parting_; }

  /// "They first differ at step 10. With ttl, …"
  std::string account() const;

 private:
  struct Difference {
    std::size_t position = 0;
    WorkerId subject = WorkerId::nobody;
    std::size_t sharedFates = 0;  ///< How many of the subject's outcomes were alike before it.
  };

  void lineUp(std::span<const Run> runs);
  /// Lines up the next moves of each run, `left` of them, which are all of one moment.
  void playTogether(std::span<const Run> runs, std::vector<std::size_t> left);
  std::optional<Difference> firstDecisiveViolation(std::span<const Run> runs) const;
  std::optional<Difference> firstUnlikeFate(std::span<const Run> runs) const;
  std::string tell(const Difference& difference, std::span<const Run> runs,
                   const Names& names) const;

  std::vector<std::vector<std::size_t>> played_;
  std::optional<Parting> parting_;
  std::string ownSteps_;  ///< What that step is in each run that numbers it otherwise.
};

}  // namespace locklab
