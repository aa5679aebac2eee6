#pragma once

#include <QWidget>

#include "common/workspace.hpp"

// None of these waits: each calls back if it is accepted, and a run goes on behind it.
namespace locklab::ui {

void showMessage(QWidget* parent, const QString& headline, const QString& text);

void editSettings(QWidget* parent, Workspace& workspace);

/// Asks for the words of a lesson that is to be saved.
void describeLesson(QWidget* parent, const Scenario& draft,
                    const std::function<void(Scenario)>& accepted);

using PathTaker = std::function<void(const QString& path)>;
void chooseFileToOpen(QWidget* parent, const QString& filter, const PathTaker& chosen);
void chooseFolderToOpen(QWidget* parent, const PathTaker& chosen);
/// `suggestion` is a file name, whose ending is added to a name that is typed without one.
void chooseFileToSave(QWidget* parent, const QString& filter, const QString& suggestion,
                      const PathTaker& chosen);

}  // namespace locklab::ui
