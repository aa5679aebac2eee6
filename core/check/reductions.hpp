#pragma once

namespace locklab {

/// What lets the search take unlike states for one. Each is on only where it is sound for the
/// lock; tests turn them off to see that the verdicts stay the same.
struct Reductions {
  bool symmetry = true;      ///< Workers are interchangeable.
  bool relativeTime = true;  ///< The time of day does not matter.
  bool summaries = true;     ///< A worker's history is what its code declares it to be.
  bool dominance = true;     ///< A state with less left to spend offers nothing new.
  bool zones = true;         ///< Only the order in which timers run out matters.
  bool freeRetries = true;   ///< To prove "holds", workers may retry and give up at any moment.
  /// Without zones, whether the clock passes over the moments at which nothing changes.
  bool skipsTime = true;
  bool sharedEffects =
      true;  ///< A move is worked out once for all the states that it cannot tell apart.
  bool inertSteps = true;   ///< To prove "holds", a step that can do nothing is taken at once.
  bool mergedZones = true;  ///< To prove "holds", states that differ only in their zones are one.

  bool usesZones() const { return zones && relativeTime; }
  static Reductions none() {
    return {false, false, false, false, false, false, false, false, false, false};
  }
};

/// Thrown when a reply shows that a reduction is unsound for this lock: search again without it.
struct Reconsider {
  bool Reductions::* unsound;
};

}  // namespace locklab
