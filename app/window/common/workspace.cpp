#include "common/workspace.hpp"

#include <algorithm>

#include "formats/setting_table.hpp"
#include "program/program_lock.hpp"

namespace locklab::ui {

Workspace::Workspace(ServerProgram serverProgram)
    : program(std::move(serverProgram)),
      scenario_{.settings = defaultSettings()},
      locks_(builtInLocks()) {}

void Workspace::setScenario(Scenario scenario) {
  scenario_ = std::move(scenario);
  answered_ = false;
  addLock(scenario_.settings.lock);
  emit scenarioChanged(nullptr);
}

void Workspace::changeSettings(const Scenario& edited, const QObject* origin) {
  const bool differs = resettle(scenario_, edited.settings);
  scenario_.budget = scenario_.challenge ? scenario_.budget : edited.budget;
  if (differs) emit scenarioChanged(origin);
}

void Workspace::goOnFrom(const Scenario& lesson) {
  if (onCourse || lesson.cure.empty()) {
    emit nextLessonRequested();
  } else {
    // A copy, as opening the cure replaces the lesson.
    emit lessonRequested(QString::fromStdString(lesson.cure), std::filesystem::path(lesson.folder));
  }
}

InvariantSet Workspace::curedBy(const Scenario& lesson, const Run& run) const {
  InvariantSet cured;
  if (!lesson.folder.empty() || lesson.adapted) return cured;
  for (const Chapter& chapter : library) {
    for (const Scenario& problem : chapter.lessons) {
      if (problem.cure == lesson.name && problem.expectation)
        cured |= problem.expectation->violated;
    }
  }
  const Statuses statuses = run.statuses();
  for (const Invariant& rule : invariants()) {
    if (statuses.at(indexOf(rule.id)) != Status::holds) cured.reset(indexOf(rule.id));
  }
  return cured;
}

bool Workspace::hidesTitle() const {
  return !answered_ && !look.revealsFuture() && !scenario_.question.empty();
}

void Workspace::noteAnswered() {
  if (!std::exchange(answered_, true)) emit answered();
}

void Workspace::replaceLock(const LockKindPtr& old, const LockKindPtr& edited,
                            const QObject* origin) {
  const auto isOld = [&](const LockKindPtr& lock) {
    return lock->name == old->name && lock->fileText == old->fileText && !lock->program;
  };
  std::ranges::replace_if(locks_, isOld, edited);
  emit locksChanged();
  if (!isOld(scenario_.settings.lock)) return;
  scenario_.adapt();
  scenario_.settings.lock = edited;
  emit scenarioChanged(origin);
}

void Workspace::addLock(const LockKindPtr& lock) {
  if (lock->isBuiltIn() || isRecordedProgram(*lock)) return;
  const auto old = std::ranges::find_if(locks_, [&](const LockKindPtr& known) {
    return !known->isBuiltIn() && known->name == lock->name;
  });
  if (old != locks_.end() && (*old)->fileText == lock->fileText && (*old)->program == lock->program)
    return;
  if (old != locks_.end()) {
    *old = lock;
  } else {
    locks_.push_back(lock);
  }
  emit locksChanged();
}

}  // namespace locklab::ui
