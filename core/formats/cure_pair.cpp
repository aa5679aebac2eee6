#include "formats/cure_pair.hpp"

#include "formats/course.hpp"

namespace locklab {

namespace {

std::optional<Scenario> lessonCuredBy(const Scenario& scenario) {
  if (scenario.name.empty()) return std::nullopt;
  for (const Chapter& chapter : course()) {
    const auto found = std::ranges::find(chapter.lessons, scenario.name, &Scenario::cure);
    // A file of the user's may bear a lesson's name.
    if (found != chapter.lessons.end() && findScenario(scenario.name).title == scenario.title)
      return *found;
  }
  return std::nullopt;
}

}  // namespace

std::vector<Variant> problemAndCure(const Scenario& scenario) {
  if (scenario.adapted) return {};
  const bool isProblem = !scenario.cure.empty();
  const std::optional<Scenario> partner =
      isProblem ? findScenario(scenario.cure, scenario.folder) : lessonCuredBy(scenario);
  if (!partner ||
      partner->settings.workload->family.name != scenario.settings.workload->family.name)
    return {};
  Variant own = variantOf(scenario);
  Variant other = variantOf(*partner);
  other.lesson = std::make_shared<const Scenario>(*partner);
  if (own.name() == other.name()) {
    own.label = scenario.name;
    other.label = partner->name;
  }
  return isProblem ? std::vector{own, other} : std::vector{other, own};
}

}  // namespace locklab
