#include "shell/course_guide.hpp"

#include <QSettings>

#include "common/widgets.hpp"

namespace locklab::ui {
namespace {

constexpr auto courseKey = "resume/course";
constexpr auto placeKey = "resume/place";
constexpr auto stopKey = "resume/stop";

}  // namespace

void CourseGuide::choose(std::optional<std::size_t> plan) {
  plan_ = plan;
  place_ = 0;
  onCourse_ = false;
  QSettings().setValue(courseKey, plan ? qt(plans_.at(*plan).name) : QString());
}

void CourseGuide::arriveAt(const std::string& stop) {
  const Names stops = plan() != nullptr ? plan()->stops : Names{};
  const auto found = std::ranges::find(stops, stop);
  onCourse_ = found != stops.end();
  if (onCourse_) place_ = static_cast<int>(found - stops.begin());
  if (stop.empty()) return;
  QSettings settings;
  settings.setValue(placeKey, place_);
  settings.setValue(stopKey, qt(stop));
}

std::string CourseGuide::stopAt(int offset) const {
  const int wanted = place_ + offset;
  const bool exists = plan() != nullptr && wanted >= 0 && wanted < std::ssize(plan()->stops);
  return exists ? plan()->stops[wanted] : "";
}

std::string CourseGuide::recall() {
  const QSettings settings;
  const auto plan = std::ranges::find(plans_, settings.value(courseKey).toString().toStdString(),
                                      &CoursePlan::name);
  if (plan != plans_.end()) {
    plan_ = plan - plans_.begin();
    place_ =
        std::clamp(settings.value(placeKey).toInt(), 0, static_cast<int>(plan->stops.size()) - 1);
  }
  // Another version of the program may have had other lessons.
  std::string stop = settings.value(stopKey).toString().toStdString();
  const auto hasStop = [&](const CoursePlan& each) {
    return std::ranges::count(each.stops, stop) > 0;
  };
  return std::ranges::any_of(plans_, hasStop) ? stop : "";
}

}  // namespace locklab::ui
