#pragma once

#include <QWidget>

#include "common/jobs.hpp"
#include "common/workspace.hpp"

namespace locklab::ui {

/// The one place in the window that starts a program: a dialog in which the user types its command.
class ProgramChooser : public QObject {
  Q_OBJECT

 public:
  explicit ProgramChooser(Workspace& workspace);

  /// `chosen` may throw InputError, which keeps the dialog open with the message.
  void ask(QWidget* parent, const LockTaker& chosen);
  bool isBusy() const { return jobs_.isBusy(); }

 private:
  Workspace* workspace_;
  QString lastCommand_;  ///< Never stored, as it may hold a secret.
  Jobs jobs_;            ///< Not the dialog's, so that Cancel need not wait for a slow program.
};

}  // namespace locklab::ui
