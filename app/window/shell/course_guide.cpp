#include "shell/course_guide.hpp"

#include <QSettings>

#include "base/errors.hpp"
#include "common/widgets.hpp"
#include "formats/file_kind.hpp"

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

std::optional<std::size_t> CourseGuide::planNamed(const std::string& name) const {
  const auto found = std::ranges::find(plans_, name, &CoursePlan::name);
  return found == plans_.end() ? std::nullopt : std::optional<std::size_t>(found - plans_.begin());
}

void CourseGuide::list(Course course) {
  plans_ = coursePlans();
  if (!planNamed(course.name)) plans_.push_back(course);
  adopted_ = std::move(course);
}

void CourseGuide::adopt(Course course) {
  const std::string name = course.name;
  list(std::move(course));
  choose(planNamed(name));
}

void CourseGuide::readAgain(const std::string& name) {
  try {
    list(findCourse(name));
  } catch (const InputError&) {
    return;  // Opening it by hand says why.
  }
}

void CourseGuide::takeOver(const CourseGuide& other) {
  if (other.adopted_) readAgain(other.adopted_->name);
  if (other.plan() != nullptr) plan_ = planNamed(other.plan()->name);
  place_ = other.place_;
}

void CourseGuide::arriveAt(const std::string& stop) {
  const Names stops = plan() != nullptr ? plan()->stops : Names{};
  const auto found = std::ranges::find(stops, stop);
  onCourse_ = found != stops.end();
  if (onCourse_ && stopAt(0) != stop) place_ = static_cast<int>(found - stops.begin());
  if (stop.empty() || (isPath(stop) && !onCourse_)) return;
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
  const std::string name = settings.value(courseKey).toString().toStdString();
  if (isPath(name)) readAgain(name);
  plan_ = planNamed(name);
  if (plan() != nullptr) {
    place_ =
        std::clamp(settings.value(placeKey).toInt(), 0, static_cast<int>(plan()->stops.size()) - 1);
  }
  // Another version of the program may have had other lessons.
  std::string stop = settings.value(stopKey).toString().toStdString();
  const auto hasStop = [&](const CoursePlan& each) {
    return std::ranges::count(each.stops, stop) > 0;
  };
  return std::ranges::any_of(plans_, hasStop) ? stop : "";
}

}  // namespace locklab::ui
