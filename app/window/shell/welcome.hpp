#pragma once

#include "shell/main_window.hpp"

namespace locklab::ui {

/// Explains the terms, and offers the courses.
void showWelcome(MainWindow& window);

}  // namespace locklab::ui
