#include "homework/grader.hpp"

#include <algorithm>
#include <condition_variable>
#include <thread>

#include "base/language.hpp"
#include "check/challenge.hpp"
#include "homework/solution.hpp"
#include "step/player.hpp"

namespace locklab {
namespace {

/// Asks for a stop once the time is up, or the caller's own stop has come.
class TimeLimit {
 public:
  explicit TimeLimit(const CheckControl& control)
      : relay_(control.stop, [this] { source_.request_stop(); }),
        timer_([this, time = control.mostTime](const std::stop_token& unwanted) {
          std::mutex mutex;
          std::unique_lock lock(mutex);
          std::condition_variable_any().wait_for(lock, unwanted, time, [] { return false; });
          source_.request_stop();
        }) {}

  std::stop_token token() const { return source_.get_token(); }

 private:
  std::stop_source source_;
  std::stop_callback<std::function<void()>> relay_;
  std::jthread timer_;
};

CheckGrade breaking(std::shared_ptr<const Run> run, InvariantId id) {
  std::string why = explain(run->events, *run->firstViolationOf(id)).sentence;
  return {{}, GradeResult::failed, std::move(why), std::move(run)};
}

/// Empty if every worker got the lock and did its work.
std::string whyNotServed(const Run& run) {
  for (std::size_t index = 0; index < run.events.size(); ++index) {
    const Event& event = run.events[index];
    if (event.kind == EventKind::refused)
      return translated("The store refused the write of {}.", nameOf(event.worker));
    if (event.kind != EventKind::gaveUp) continue;
    return run.scene.totals.won > 0
               ? translated("{} gave up without getting the lock.", nameOf(event.worker))
               : joined({translated("No worker got the lock."), firstFailedAttempt(run)}, " ");
  }
  return run.scene.totals.won > 0 ? "" : translated("No worker got the lock.");
}

CheckGrade gradeKeptSteps(const Assignment& assignment, const LockKind& lock, LockPart part) {
  if (haveSameSteps(*parseLockFile(assignment.start, assignment.name), lock, part))
    return {{}, GradeResult::passed};
  return {{},
          GradeResult::failed,
          translated("This assignment does not let you change those steps. Put them back as they "
                     "were given.")};
}

void enter(CheckGrade& place, CheckGrade found) {
  found.title = std::move(place.title);
  place = std::move(found);
}

}  // namespace

std::string_view nameOf(GradeResult result) {
  constexpr std::array names{"passed", "failed", "error"};
  return nameIn(names, result);
}

const CheckGrade* Grade::firstNotPassed() const {
  const auto found = std::ranges::find_if(
      checks, [](const CheckGrade& each) { return each.result != GradeResult::passed; });
  return found == checks.end() ? nullptr : &*found;
}

GradeResult Grade::result() const {
  const CheckGrade* first = firstNotPassed();
  return first == nullptr ? GradeResult::passed : first->result;
}

std::size_t Grade::passedCount() const {
  return std::ranges::count(checks, GradeResult::passed, &CheckGrade::result);
}

std::string Grade::reason() const {
  if (!unreadable.empty()) return unreadable;
  const CheckGrade* first = firstNotPassed();
  return (first == nullptr ? checks.front() : *first).why;
}

Grade ungraded(const Assignment& assignment) {
  Grade grade;
  if (assignment.challenge) grade.checks.push_back({translated("It solves the challenge")});
  for (const AssignmentCheck& each : assignment.checks) grade.checks.push_back({each.title});
  if (assignment.kept) {
    grade.checks.push_back({assignment.kept == LockPart::acquire
                                ? translated("Its acquire steps are unchanged")
                                : translated("Its release steps are unchanged")});
  }
  return grade;
}

Grade Grader::grade(const Assignment& assignment, std::string_view text,
                    const std::string& fileName, CheckControl control) {
  // A server that does not start is no fault of a submission's.
  labs_.confirming.warmUp();
  labs_.asked.get();
  labs_.confirming.get();
  Grade grade = ungraded(assignment);
  const auto firstUnrun = [&] {
    return std::ranges::find(grade.checks, GradeResult::error, &CheckGrade::result);
  };
  const TimeLimit limit(control);
  const std::stop_token callersStop = std::exchange(control.stop, limit.token());
  control.bytesInUse = residentBytes();
  try {
    if (std::optional<Scenario> level = assignment.challenge) {
      const InvariantId target = level->challenge.value_or(Challenge{}).target;
      Solution solution = parseSolution(text, fileName, *level);
      level->schedule = std::move(solution.schedule);
      enter(grade.checks.front(), solution.claimsImpossible ? gradeClaim(*level, target, control)
                                                            : gradeMoves(*level, target, control));
    } else {
      gradeLock(assignment, parseLockFile(text, fileName), control, grade);
    }
  } catch (const FileError& error) {
    grade.unreadable = printable(error.what());
  } catch (const std::exception& error) {
    if (callersStop.stop_requested()) throw LabError(translated("it was stopped"));
    labs_.asked.discard();
    labs_.confirming.discard();
    firstUnrun()->why =
        control.stop.stop_requested()
            ? translated("It reached the time limit of {} s.", control.mostTime.count())
            : printable(causeOf(error));
  }
  return grade;
}

void Grader::gradeLock(const Assignment& assignment, const LockKindPtr& lock,
                       const CheckControl& control, Grade& grade) {
  if (assignment.kept)
    enter(grade.checks.back(), gradeKeptSteps(assignment, *lock, *assignment.kept));
  for (std::size_t index = 0; const AssignmentCheck& wanted : assignment.checks) {
    Scenario scenario = wanted.scenario;
    scenario.settings.lock = lock;
    enter(grade.checks[index++], wanted.isOneRun() ? gradeRun(wanted, scenario, control)
                                                   : gradeSearch(wanted, scenario, control));
  }
}

CheckGrade Grader::gradeRun(const AssignmentCheck& wanted, Scenario scenario,
                            const CheckControl& control) {
  scenario.adapted = true;  // A line that does not fit this lock fails the check, with a note.
  const auto run =
      std::make_shared<const Run>(playScenario(labs_.confirming.get(), scenario, control.stop));
  if (!run->caveats.failure.empty()) throw LabError(run->caveats.failure);
  const Statuses statuses = run->statuses();
  if (const InvariantSet broken = violatedIn(statuses) & wanted.holds; broken.any())
    return breaking(run, invariantsIn(broken).front().id);
  std::string why = wanted.serves ? whyNotServed(*run) : "";
  const bool unknown = std::ranges::any_of(invariantsIn(wanted.holds), [&](const Invariant& rule) {
    return statuses.at(indexOf(rule.id)) != Status::holds;
  });
  if (why.empty() && !unknown && run->caveats.notes.empty()) return {{}, GradeResult::passed};
  return {{}, GradeResult::failed, why.empty() ? joined(run->notes(), " ") : why, run};
}

CheckGrade Grader::gradeSearch(const AssignmentCheck& wanted, const Scenario& scenario,
                               const CheckControl& control) {
  const CheckResult found = check(labs_, scenario.settings, scenario.budget, control);
  if (const InvariantSet broken = violatedIn(found.statuses) & wanted.holds; broken.any()) {
    const InvariantId id = invariantsIn(broken).front().id;
    return breaking(found.counterexamples.at(indexOf(id)), id);
  }
  if (verdictOf(found.statuses, ~wanted.holds) == Verdict::holds) return {{}, GradeResult::passed};
  const std::string why = joined(found.notes, " ");
  if (found.serverFailed || control.stop.stop_requested()) throw LabError(why);
  return {{}, GradeResult::error, why};
}

CheckGrade Grader::gradeMoves(const Scenario& solved, InvariantId target,
                              const CheckControl& control) {
  std::shared_ptr<const Run> run;
  try {
    run = std::make_shared<const Run>(playSolution(labs_.confirming.get(), solved, control.stop));
  } catch (const InputError& error) {
    return {{}, GradeResult::failed, printable(error.what())};
  }
  const Violation* winning = run->firstViolationOf(target);
  if (winning == nullptr)
    return {{},
            GradeResult::failed,
            translated("These moves do not break {}.", invariant(target).name),
            run};
  return {{},
          GradeResult::passed,
          translatedPlural("Solved in {} move.", "Solved in {} moves.",
                           scoreOf(*run, run->events[winning->event].step))};
}

CheckGrade Grader::gradeClaim(const Scenario& level, InvariantId target,
                              const CheckControl& control) {
  const Hint hint =
      hintFor(labs_.asked.get(), Run(level.settings, Mode::step), 0, target, level.budget, control);
  if (hint.move)
    return {{}, GradeResult::failed, translated("It says that it cannot be done, but it can.")};
  return {{}, GradeResult::passed, translated("Right: it cannot be done.")};
}

}  // namespace locklab
