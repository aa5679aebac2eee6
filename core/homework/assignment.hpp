#pragma once

#include "formats/lock_file.hpp"
#include "step/scenario.hpp"

namespace locklab {

/// One thing that a solution must do.
struct AssignmentCheck {
  std::string title;
  Scenario scenario;  ///< Its lock gives way to the student's.
  InvariantSet holds;
  bool serves = false;  ///< No worker may give up, or have its write refused.

  /// As opposed to a search of every schedule within the budget.
  bool isOneRun() const { return serves || !scenario.schedule.empty(); }
};

/// Either a lock to mend, or a challenge to win.
struct Assignment {
  std::string name;
  std::string title;
  std::string goal;
  std::string start;             ///< The text of the lock file to start from.
  std::optional<LockPart> kept;  ///< What a solution may not change.
  /// The three that every assignment has come first: it serves, it frees, and it excludes.
  std::vector<AssignmentCheck> checks;
  std::optional<Scenario> challenge;
};

/// Throws InputError.
Assignment parseAssignment(std::string_view text, const std::filesystem::path& path);

Names assignmentNames();

/// The name or the path of an assignment, or of a challenge. Throws InputError.
Assignment findAssignment(std::string_view nameOrPath);

}  // namespace locklab
