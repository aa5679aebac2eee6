#pragma once

#include <QPlainTextEdit>
#include <QTimer>

#include "catalog/catalog.hpp"
#include "common/look.hpp"
#include "common/widgets.hpp"

namespace locklab::ui {

/// Edits a lock file, and marks its first error at its line.
class LockEditor : public QWidget {
  Q_OBJECT

 public:
  explicit LockEditor(const Look& look);

  /// Null, with the error marked, if the text is no lock.
  LockKindPtr lock();
  /// The same, but with nothing marked.
  LockKindPtr lockIfValid() const;
  /// Marks the line that a message with "at line 7 of the lock file" in it blames, if any.
  void markBlamedLine(const QString& message);
  /// What it says while the text has no error.
  void setAllIsWell(const QString& words);

  QString text() const { return text_->toPlainText(); }
  /// Text that was not saved is handed over through `setAside`.
  void load(const QString& text);
  bool isModified() const { return text_->document()->isModified(); }
  void setModified() { text_->document()->setModified(true); }
  void setSaved() { text_->document()->setModified(false); }

 signals:
  void edited();
  void setAside(const QString& text);
  void openRequested();
  void saveRequested();

 private:
  LockKindPtr parsed() const;
  void markError(int line, const QString& cause);

  const Look* look_;
  QPlainTextEdit* text_ = new QPlainTextEdit;
  QLabel* status_ = makeParagraph("");
  QString allIsWell_;
  QTimer pause_;
};

}  // namespace locklab::ui
