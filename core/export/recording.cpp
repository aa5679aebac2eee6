#include "export/recording.hpp"

#include "base/sentences.hpp"
#include "code/workload.hpp"

namespace locklab {

std::string Recording::title() const {
  return lesson.title.empty() ? translated("A run of {}", codeNameOf(run->settings)) : lesson.title;
}

std::string Recording::question() const {
  if (!lesson.challenge) return lesson.question;
  const std::string goal = translated("Goal: {}", lesson.challenge->goal);
  return joinedSentences({lesson.question, goal});
}

Names Recording::answer() const {
  if (!checkerSays.empty()) return {checkerSays, lesson.conclusion};
  if (lesson.challenge && run->firstViolationOf(lesson.challenge->target) == nullptr)
    return {translated("This run does not reach the goal.")};
  return lesson.concludes(*run) ? Names{lesson.conclusion} : Names{};
}

}  // namespace locklab
