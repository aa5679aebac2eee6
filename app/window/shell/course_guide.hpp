#pragma once

#include <QString>

#include "formats/course.hpp"

namespace locklab::ui {

/// Which course is being followed and how far, from one launch to the next.
class CourseGuide {
 public:
  const std::vector<CoursePlan>& plans() const { return plans_; }
  /// With no plan, the user is browsing the library.
  void choose(std::optional<std::size_t> plan);
  /// Null while none is chosen.
  const CoursePlan* plan() const { return plan_ ? &plans_.at(*plan_) : nullptr; }

  /// Follows a course that was opened by its path or name. It takes the place of the last such one.
  void adopt(Course course);
  const std::optional<Course>& adopted() const { return adopted_; }
  bool isOnAdoptedCourse() const { return onCourse_ && adopted_ && plan()->name == adopted_->name; }

  /// Call before opening that stop: a course may have one lesson in several places.
  void moveTo(int place) { place_ = place; }
  /// Notes what has been opened. Anything outside the course is a detour, which keeps its place.
  void arriveAt(const std::string& stop);
  bool isOnCourse() const { return onCourse_; }
  /// The stop that far from the present one; empty if there is none.
  std::string stopAt(int offset) const;
  int place() const { return place_; }

  /// Takes up the last launch's course, and gives what it had open. Empty on the first launch.
  std::string recall();
  /// Takes up the course of another window, whose texts may be in another language.
  void takeOver(const CourseGuide& other);

 private:
  std::optional<std::size_t> planNamed(const std::string& name) const;
  /// Leaves things as they are if the course can no longer be read.
  void readAgain(const std::string& name);
  void list(Course course);

  std::optional<Course> adopted_;
  std::vector<CoursePlan> plans_ = coursePlans();
  std::optional<std::size_t> plan_;
  int place_ = 0;
  bool onCourse_ = false;
};

}  // namespace locklab::ui
