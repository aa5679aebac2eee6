#pragma once

#include "step/scenario.hpp"

namespace locklab {

struct Chapter {
  std::string title;
  std::vector<Scenario> lessons;
};

/// The built-in scenarios, in the order in which they are taught.
std::vector<Chapter> course();

/// A way through the lessons, which Next and Back follow.
struct CoursePlan {
  static constexpr std::string_view matrixStop = "matrix";
  static constexpr std::string_view serverMatrixStop = "matrix-redis-fails";

  std::string name;  ///< Of a built-in course; for a teacher's own, its absolute path.
  std::string title;
  std::string summary;
  Names stops;  ///< Each is a lesson's name, a lesson's absolute path, or one of the two above.

  static bool isMatrix(std::string_view stop) {
    return stop == matrixStop || stop == serverMatrixStop;
  }
};

struct Course : CoursePlan {
  std::vector<Scenario> lessons;  ///< One for each stop that is not the matrix, in order.
};

/// Those of assets/courses.toml, and last every lesson in order.
std::vector<CoursePlan> coursePlans();

/// Whether `findCourse` is the one to read it. Throws InputError for a file that is not TOML.
bool isCourse(std::string_view nameOrPath);

/// A built-in course's name, a course file, or a folder: its course.toml if it has one, or else
/// its lessons by file name. Throws InputError.
Course findCourse(std::string_view nameOrPath);

/// A course file that is to be saved at `path`, and names its lessons from there.
std::string courseText(const CoursePlan& plan, const std::filesystem::path& path);

/// The lesson that the window opens on.
std::string openingLesson();

/// A built-in name, or the path of a scenario file from `folder`. Throws InputError.
Scenario findScenario(std::string_view nameOrPath, const std::filesystem::path& folder = {});

}  // namespace locklab
