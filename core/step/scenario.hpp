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
  void adapt() {
    adapted = true;
    question.clear();
    conclusion.clear();
    cure.clear();
    title.clear();
    expectation.reset();
    challenge.reset();
    for (Directive& directive : schedule) directive.say.clear();
  }
};

}  // namespace locklab
