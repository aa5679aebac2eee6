#pragma once

namespace locklab {

/// What lets the search take unlike states for one. Each is on only where it is sound for the
/// lock; tests turn them off to see that the verdicts stay the same.
struct Reductions {
  bool symmetry = true;      ///< Workers are interchangeable.
  bool relativeTime = true;  ///< Only the time that remains on each timer matters.
  bool condensing = true;    ///< A worker's history is what its code declares it to be.
  bool dominance = true;     ///< A state with less left to spend offers nothing new.
};

/// Thrown when a reply shows that a reduction is unsound for this lock: search again with these.
struct Reconsider {
  Reductions reductions;
};

}  // namespace locklab
