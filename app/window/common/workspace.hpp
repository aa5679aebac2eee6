#pragma once

#include <QObject>

#include "catalog/catalog.hpp"
#include "common/look.hpp"
#include "redis/server.hpp"
#include "step/scenario.hpp"

namespace locklab::ui {

/// What all the views share: the scenario on the table and the locks to choose from.
class Workspace : public QObject {
  Q_OBJECT

 public:
  explicit Workspace(ServerProgram serverProgram);

  const Scenario& scenario() const { return scenario_; }
  void setScenario(Scenario scenario);
  /// If the settings differ, the scenario's words go under review. Throws InputError.
  /// `origin` is a view that has the new settings already.
  void changeSettings(const Scenario& edited, const QObject* origin = nullptr);

  /// The built-in locks, then the user's own. A lock keeps its place in the list.
  const std::vector<LockKindPtr>& locks() const { return locks_; }
  /// Takes the place of the user's lock of that name, if there is one.
  void addLock(const LockKindPtr& lock);

  /// Wherever `old` is listed or chosen, `edited` takes its place.
  void replaceLock(const LockKindPtr& old, const LockKindPtr& edited, const QObject* origin);

  /// Asks for the lesson's cure, or else for the next lesson.
  void goOnFrom(const Scenario& lesson);

  const ServerProgram program;
  Look look;

 signals:
  void scenarioChanged(const QObject* origin);
  void locksChanged();

  // What a view asks of the window.
  void lessonRequested(const QString& name, const std::filesystem::path& folder);
  void nextLessonRequested();
  void runRequested(const std::shared_ptr<const locklab::Run>& run, const QString& title);
  void liveRequested();

 private:
  Scenario scenario_;
  std::vector<LockKindPtr> locks_;
};

}  // namespace locklab::ui
