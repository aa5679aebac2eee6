#pragma once

#include <QLineEdit>
#include <QListWidget>

#include "common/workspace.hpp"

namespace locklab::ui {

/// The open course, the library of lessons by chapter, and the assignments, with a search.
class Sidebar : public QFrame {
  Q_OBJECT

 public:
  explicit Sidebar(const Workspace& workspace);

  /// Selects a lesson without `lessonChosen`; an unknown name selects none.
  void mark(const QString& name, bool hidesTitle);
  /// The same for a stop of the course that is shown.
  void markPlace(int place, bool hidesTitle) { markRow(place + 1, hidesTitle); }
  /// Puts it above the library, in place of the last one.
  void showCourse(const Course& course);
  void focusSearch() { search_->setFocus(); }
  /// The lesson after the marked one, or before it with a `direction` of -1; empty if none.
  QString neighbour(int direction) const;

 signals:
  void lessonChosen(const QString& name);
  void placeChosen(int place);
  void assignmentChosen(const QString& name);
  void coursesRequested();

 protected:
  void showEvent(QShowEvent* event) override;

 private:
  void markRow(int marked, bool hidesTitle);
  void fitHeadings();
  void choose(QListWidgetItem* item);
  /// Shows the lessons that the search finds, or with no search those of the open chapters.
  void showRows();
  void scrollToMarked();

  const Look* look_;
  int courseRows_ = 0;      ///< The first rows: its heading and its stops.
  int assignmentRows_ = 0;  ///< The last rows.
  int marked_ = -1;
  QLineEdit* search_ = new QLineEdit;
  QListWidget* list_ = new QListWidget;
};

}  // namespace locklab::ui
