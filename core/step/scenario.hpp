#pragma once

#include <filesystem>
#include <map>

#include "judge/run.hpp"
#include "model/directive.hpp"

namespace locklab {

/// What a scenario's author expects. Tests read it; no verdict does.
struct Expectation {
  InvariantSet violated;
  InvariantSet unsettled;  ///< Real threads may or may not break these, or leave them unknown.
  /// All that Check can break within the scenario's budget, where that is not just `violated`.
  std::optional<InvariantSet> breakable;
  std::map<std::string, std::int64_t> totals;
};

/// The goal of a level in which the student is the scheduler.
struct Challenge {
  std::string goal;
  InvariantId target = InvariantId::mutualExclusion;
};

/// Words that were written for another run, and so may no longer be true. They are saved with the
/// lesson, and are not shown until their author confirms them.
struct Unreviewed {
  enum class Part : std::uint8_t { title, question, conclusion, cure, goal, say };

  Part part = Part::say;
  std::string text;
  /// The line that a say was written for, or the invariant that a goal is to break.
  std::string about;
  int beat = -1;  ///< A say's line in the present schedule; -1 if that line is gone.
};

struct Scenario {
  std::string name;
  std::string title;
  std::string question;
  std::string conclusion;
  std::string cure;  ///< The lesson that cures this one's failure.
  Mode mode = Mode::step;
  Settings settings;
  FaultBudget budget;
  std::optional<std::uint64_t> seed;
  std::vector<Directive> schedule;
  std::optional<Challenge> challenge;
  std::optional<Expectation> expectation;
  std::vector<Unreviewed> review;
  std::filesystem::path folder;  ///< Where the files that it names are.
  /// Played on other settings than it was written for, so a line may not fit and is then skipped.
  bool adapted = false;

  /// The author's words for a move of a run of this scenario: a line's come with its last move.
  std::string sayAt(const Run& run, std::size_t move) const {
    const int beat = run.moves[move].beat;
    const bool last = move + 1 == run.moves.size() || run.moves[move + 1].beat != beat;
    return last && beat >= 0 && beat < std::ssize(schedule) ? schedule[beat].say : "";
  }

  /// Whether the conclusion belongs under a run of this scenario: not if that was cut short.
  bool concludes(const Run& run) const {
    return !conclusion.empty() && run.scene.over && run.caveats.failure.empty();
  }

  /// Call before changing a setting: what the author wrote of the run may no longer be true.
  void adapt();
  /// Call before replacing the schedule. Its narration is kept for review.
  void dropSchedule();
  /// Puts words that were under review back in their place. False if they have none any more.
  bool confirm(const Unreviewed& words);
};

}  // namespace locklab
