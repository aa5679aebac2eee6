#include "step/scenario.hpp"

#include <utility>

namespace locklab {
namespace {

/// In the order of Unreviewed::Part.
constexpr std::array proseOfScenario{&Scenario::title, &Scenario::question, &Scenario::conclusion,
                                     &Scenario::cure};

void holdNarration(Scenario& scenario) {
  for (int beat = 0; Directive & line : scenario.schedule) {
    if (!line.say.empty())
      scenario.review.push_back(
          {Unreviewed::Part::say, std::exchange(line.say, {}), line.text, beat});
    ++beat;
  }
}

}  // namespace

void Scenario::adapt() {
  adapted = true;
  expectation.reset();
  for (std::size_t part = 0; part < proseOfScenario.size(); ++part) {
    if (std::string& text = this->*proseOfScenario.at(part); !text.empty())
      review.push_back({static_cast<Unreviewed::Part>(part), std::exchange(text, {})});
  }
  if (const auto level = std::exchange(challenge, std::nullopt)) {
    review.push_back(
        {Unreviewed::Part::goal, level->goal, std::string(invariant(level->target).name)});
  }
  holdNarration(*this);
}

void Scenario::dropSchedule() {
  holdNarration(*this);
  schedule.clear();
  for (Unreviewed& words : review) words.beat = -1;
}

bool Scenario::confirm(const Unreviewed& words) {
  if (words.part == Unreviewed::Part::goal) {
    const InvariantId target = invariantNamed(words.about);
    if (challenge || !judgedIn(settings)[indexOf(target)]) return false;
    challenge = {words.text, target};
    return true;
  }
  const bool isSay = words.part == Unreviewed::Part::say;
  if (isSay && (words.beat < 0 || words.beat >= std::ssize(schedule))) return false;
  std::string& place = isSay ? schedule[words.beat].say
                             : this->*proseOfScenario.at(static_cast<std::size_t>(words.part));
  if (!place.empty()) return false;
  place = words.text;
  return true;
}

}  // namespace locklab
