#pragma once

#include "step_page/branches.hpp"

namespace locklab::ui {

/// A branch of `opened` as a lesson that plays the same, with the narration that was written for
/// it.
Scenario lessonOf(const Branches::Branch& branch, const Scenario& opened);

/// A run and a lesson of which `sayAt` gives the branch's narration.
std::pair<std::shared_ptr<const Run>, Scenario> narratedRunOf(const Branches::Branch& branch,
                                                              const Scenario& opened);

}  // namespace locklab::ui
