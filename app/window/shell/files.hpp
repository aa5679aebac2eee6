#pragma once

#include <QMenu>

#include "common/jobs.hpp"
#include "common/workspace.hpp"
#include "homework/assignment.hpp"

namespace locklab::ui {

/// Opens and saves files off the UI thread, and keeps the list of recent ones.
class Files : public QObject {
  Q_OBJECT

 public:
  Files(Workspace& workspace, QWidget* window);

  /// A lesson, a course or an assignment by its name or path, a trace, or a lock file.
  void open(const QString& nameOrPath);
  /// Asks for a path, then writes what `bytes` gives there. `saved` follows if that worked.
  void saveAs(const QString& filter, const QString& suggestion,
              const std::function<std::string()>& bytes, const std::function<void()>& saved = {});
  void fillRecentMenu(QMenu& menu);
  bool isBusy() const { return opening_.isBusy() || saving_ > 0; }

 signals:
  void scenarioOpened(const locklab::Scenario& scenario);
  void runOpened(const std::shared_ptr<locklab::Run>& run, const QString& title);
  void lockOpened(const QString& text);
  void courseOpened(const locklab::Course& course);
  void assignmentOpened(const locklab::Assignment& assignment, const QString& source);
  void failed(const QString& headline, const QString& why);

 private:
  Jobs::Outcome read(const std::string& path);
  Jobs::Outcome readAssignment(const std::string& nameOrPath);
  static void remember(const QString& path);

  Workspace* workspace_;
  QWidget* window_;
  int saving_ = 0;
  Jobs opening_;
  QThreadPool saver_;  ///< Not Jobs: one save must never stop or silence another.
};

}  // namespace locklab::ui
