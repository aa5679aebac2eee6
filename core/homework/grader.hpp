#pragma once

#include "check/check.hpp"
#include "homework/assignment.hpp"

namespace locklab {

/// `error` is for what could not be read or run to its end. It never counts as passed.
enum class GradeResult : std::uint8_t { passed, failed, error };
/// As in CSV and JSON.
std::string_view nameOf(GradeResult result);

struct CheckGrade {
  std::string title;
  GradeResult result = GradeResult::error;
  std::string why;  ///< Empty for a check that was not run.
  std::shared_ptr<const Run> counterexample;
};

struct Grade {
  std::vector<CheckGrade> checks;
  std::string unreadable;  ///< Why no check was run, if none was.

  /// Null if every check passed.
  const CheckGrade* firstNotPassed() const;
  GradeResult result() const;
  std::size_t passedCount() const;
  /// Why it did not pass; for a challenge that it won, in how many moves.
  std::string reason() const;
};

/// The assignment's checks, none of them run.
Grade ungraded(const Assignment& assignment);

/// Grades one submission after another, on servers of its own. Nothing that a submission does
/// affects the next.
class Grader {
 public:
  static constexpr std::chrono::seconds usualTimeLimit{20};

  explicit Grader(const ServerProgram& program) : labs_(program) {}

  /// `text` is a lock file, or a solution for a challenge. The time limit of `control` is for all
  /// its checks together. Throws LabError only if no server starts, or it is stopped.
  Grade grade(const Assignment& assignment, std::string_view text, const std::string& fileName,
              CheckControl control);

 private:
  void gradeLock(const Assignment& assignment, const LockKindPtr& lock, const CheckControl& control,
                 Grade& grade);
  CheckGrade gradeRun(const AssignmentCheck& wanted, Scenario scenario,
                      const CheckControl& control);
  CheckGrade gradeSearch(const AssignmentCheck& wanted, const Scenario& scenario,
                         const CheckControl& control);
  CheckGrade gradeMoves(const Scenario& solved, InvariantId target, const CheckControl& control);
  CheckGrade gradeClaim(const Scenario& level, InvariantId target, const CheckControl& control);

  CheckLabs labs_;
};

}  // namespace locklab
