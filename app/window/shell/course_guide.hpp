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

  /// Notes what has been opened. Anything outside the course is a detour, which keeps its place.
  void arriveAt(const std::string& stop);
  bool isOnCourse() const { return onCourse_; }
  /// The stop that far from the present one; empty if there is none.
  std::string stopAt(int offset) const;
  int place() const { return place_; }

  /// Takes up the last launch's course, and gives what it had open. Empty on the first launch.
  std::string recall();

 private:
  std::vector<CoursePlan> plans_ = coursePlans();
  std::optional<std::size_t> plan_;
  int place_ = 0;
  bool onCourse_ = false;
};

}  // namespace locklab::ui
