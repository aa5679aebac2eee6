#pragma once

#include "shell/main_window.hpp"
#include "shell/stop_signals.hpp"

namespace locklab::ui {

struct Screenshot {
  QString subject;
  std::optional<Page> page;
  QString step;  ///< Empty to leave the cursor where the page puts it.
  QString path;
};

/// Opens the subject, runs whatever its page runs, and saves the real window as a picture.
/// Throws InputError, or LabError if the page has nothing but a failure to show.
void saveScreenshot(MainWindow& window, const Screenshot& wanted, const StopSignals& stop);

}  // namespace locklab::ui
