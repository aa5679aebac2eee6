#pragma once

#include <QLineEdit>
#include <QListWidget>

#include "common/workspace.hpp"

namespace locklab::ui {

/// The library of lessons, by chapter, with a search.
class Sidebar : public QFrame {
  Q_OBJECT

 public:
  explicit Sidebar(const Workspace& workspace);

  /// Selects a lesson without `lessonChosen`; an unknown name selects none.
  void mark(const QString& name, bool hidesTitle);
  void focusSearch() { search_->setFocus(); }
  /// The lesson after the marked one, or before it with a `direction` of -1; empty if none.
  QString neighbour(int direction) const;

 signals:
  void lessonChosen(const QString& name);
  void coursesRequested();

 protected:
  void showEvent(QShowEvent* event) override;

 private:
  void addLesson(const Scenario& lesson, const std::string& chapter);
  void choose(QListWidgetItem* item);
  /// Shows the lessons that the search finds, or with no search those of the open chapters.
  void showRows();
  void scrollToMarked();

  int marked_ = -1;
  QLineEdit* search_ = new QLineEdit;
  QListWidget* list_ = new QListWidget;
};

}  // namespace locklab::ui
