#pragma once

#include "shell/main_window.hpp"

namespace locklab::ui {

/// Asks for a name, then runs each lesson of the course in the sidebar and saves one handout.
void exportCourse(MainWindow& window);

}  // namespace locklab::ui
