#include "step_page/branch_lesson.hpp"

#include "formats/scenario_file.hpp"

namespace locklab::ui {
namespace {

bool followsSchedule(const Branches::Branch& branch, const Scenario& opened) {
  const Run& run = *branch.run;
  const bool fits = !opened.adapted || (opened.mode == Mode::step && run.notes().empty());
  return run.moves.empty() || (branch.scripted && fits);
}

bool isLastOfRun(const Run& run, int position) {
  return run.scene.over && position == std::ssize(run.moves);
}

/// Whether each step with narration is the last move of a line of the schedule.
bool narrationFitsSchedule(const Branches::Branch& branch) {
  const std::vector<PlayedMove>& moves = branch.run->moves;
  return std::ranges::all_of(branch.narration, [&](const auto& words) {
    const int position = words.first;
    if (position == 0 || isLastOfRun(*branch.run, position)) return true;
    const int beat = moves[position - 1].beat;
    return beat >= 0 && (position == std::ssize(moves) || moves[position].beat != beat);
  });
}

/// Otherwise the lesson has a line for each move.
bool keepsSchedule(const Branches::Branch& branch, const Scenario& opened) {
  return followsSchedule(branch, opened) && narrationFitsSchedule(branch);
}

}  // namespace

Scenario lessonOf(const Branches::Branch& branch, const Scenario& opened) {
  const Run& run = *branch.run;
  const bool keeps = keepsSchedule(branch, opened);
  Scenario lesson = keeps ? opened : scenarioOf(run, opened);
  if (!keeps && followsSchedule(branch, opened)) {
    // It is the same run, so all that was written of it is still true.
    const std::vector<Unreviewed> review = std::exchange(lesson.review, {});
    for (std::size_t index = 0; index < review.size(); ++index) {
      if (index < opened.review.size() || !lesson.confirm(review[index]))
        lesson.review.push_back(review[index]);
    }
    lesson.expectation = opened.expectation;
  }
  lesson.adapted = false;
  for (const auto& [position, words] : branch.narration) {
    if (position == 0) {
      lesson.question = words;
    } else if (isLastOfRun(run, position)) {
      lesson.conclusion = words;
    } else {
      lesson.schedule.at(keeps ? run.moves[position - 1].beat : position - 1).say = words;
    }
  }
  return lesson;
}

std::pair<std::shared_ptr<const Run>, Scenario> narratedRunOf(const Branches::Branch& branch,
                                                              const Scenario& opened) {
  if (keepsSchedule(branch, opened)) return {branch.run, lessonOf(branch, opened)};
  auto run = std::make_shared<Run>(*branch.run);
  for (int beat = 0; PlayedMove & played : run->moves) played.beat = beat++;
  return {run, lessonOf(branch, opened)};
}

}  // namespace locklab::ui
