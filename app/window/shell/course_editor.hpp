#pragma once

#include "shell/main_window.hpp"

namespace locklab::ui {

/// A dialog that puts lessons in order, saves them as a course file, and opens that. It starts from
/// the course in the sidebar, if there is one.
void editCourse(MainWindow& window);

}  // namespace locklab::ui
