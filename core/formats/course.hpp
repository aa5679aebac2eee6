#pragma once

#include "step/scenario.hpp"

namespace locklab {

struct Chapter {
  std::string title;
  std::vector<Scenario> lessons;
};

/// The built-in scenarios, in the order in which they are taught.
std::vector<Chapter> course();

/// The lesson that the window opens on.
std::string openingLesson();

/// A built-in name, or the path of a scenario file from `folder`. Throws InputError.
Scenario findScenario(std::string_view nameOrPath, const std::filesystem::path& folder = {});

}  // namespace locklab
