#pragma once

#include <QObject>

#include "catalog/catalog.hpp"
#include "common/look.hpp"
#include "formats/course.hpp"
#include "redis/server.hpp"
#include "step/scenario.hpp"

namespace locklab::ui {

using LockTaker = std::function<void(const LockKindPtr&)>;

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
  /// Takes the place of the user's lock of that name, if there is one. The record of a
  /// program cannot run, and is left out.
  void addLock(const LockKindPtr& lock);

  /// Wherever `old` is listed or chosen, `edited` takes its place.
  void replaceLock(const LockKindPtr& old, const LockKindPtr& edited, const QObject* origin);

  /// Asks for the next stop of the course; off a course for the lesson's cure, or the next lesson.
  void goOnFrom(const Scenario& lesson);
  /// What the run keeps that a built-in lesson which names this one as its cure broke.
  InvariantSet curedBy(const Scenario& lesson, const Run& run) const;

  /// A title may answer the lesson's question, so it waits for the end.
  bool hidesTitle() const;
  void noteAnswered();

  const std::vector<Chapter> library = course();
  bool onCourse = false;

  const ServerProgram program;
  Look look;

 signals:
  void scenarioChanged(const QObject* origin);
  void locksChanged();
  void answered();

  // What a view asks of the window.
  void lessonRequested(const QString& name, const std::filesystem::path& folder);
  void nextLessonRequested();
  void previousLessonRequested();
  void runRequested(const std::shared_ptr<const locklab::Run>& run, const QString& title);
  void liveRequested();
  /// `chosen` follows once the user has named a program and it is among the locks.
  void programRequested(QWidget* parent, const locklab::ui::LockTaker& chosen) const;

 private:
  Scenario scenario_;
  bool answered_ = false;
  std::vector<LockKindPtr> locks_;
};

}  // namespace locklab::ui
