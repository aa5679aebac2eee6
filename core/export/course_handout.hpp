#pragma once

#include "check/limits.hpp"
#include "formats/course.hpp"
#include "lab/lab.hpp"

namespace locklab {

struct CourseHandout {
  std::string html;
  /// A sentence for each run or search that was cut short. Its own page says so too.
  Names shortfalls;
};

/// What each of a course's stops is called, in order.
Names stopTitles(const Course& course);

/// Runs every lesson on real servers, and makes one page of them, with contents. `recording` is
/// told each stop's index as it begins. Throws InputError, or LabError, as it does when stopped.
CourseHandout courseHandout(const Course& course, const ServerProgram& program,
                            const CheckControl& control = {},
                            const std::function<void(std::size_t)>& recording = {});

}  // namespace locklab
