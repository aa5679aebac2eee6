#pragma once

#include "chart/export.hpp"
#include "shell/main_window.hpp"

namespace locklab::ui {

// What the File menu writes. Each asks for a name, or says why there is nothing to write.

void saveLesson(MainWindow& window);
void saveUnsaved(MainWindow& window, const UnsavedWork::Item& item,
                 const std::function<void()>& saved);
void saveTrace(MainWindow& window);
void exportHandout(MainWindow& window);
void exportMermaid(MainWindow& window);
void exportCsv(MainWindow& window);
void exportTimeline(MainWindow& window, PictureFormat format);

}  // namespace locklab::ui
