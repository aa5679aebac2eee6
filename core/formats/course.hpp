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

  std::string name;
  std::string title;
  std::string summary;
  Names stops;  ///< Each is a lesson's name, or one of the two above.
};

/// Those of assets/courses.toml, and last every lesson in order.
std::vector<CoursePlan> coursePlans();

/// The lesson that the window opens on.
std::string openingLesson();

/// A built-in name, or the path of a scenario file from `folder`. Throws InputError.
Scenario findScenario(std::string_view nameOrPath, const std::filesystem::path& folder = {});

}  // namespace locklab
