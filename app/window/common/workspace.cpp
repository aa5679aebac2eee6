#include "common/workspace.hpp"

#include <algorithm>

#include "formats/setting_table.hpp"

namespace locklab::ui {

Workspace::Workspace(ServerProgram serverProgram)
    : program(std::move(serverProgram)),
      scenario_{.settings = defaultSettings()},
      locks_(builtInLocks()) {}

void Workspace::setScenario(Scenario scenario) {
  scenario_ = std::move(scenario);
  addLock(scenario_.settings.lock);
  emit scenarioChanged(nullptr);
}

void Workspace::changeSettings(const Scenario& edited, const QObject* origin) {
  const bool differs = resettle(scenario_, edited.settings);
  scenario_.budget = scenario_.challenge ? scenario_.budget : edited.budget;
  if (differs) emit scenarioChanged(origin);
}

void Workspace::goOnFrom(const Scenario& lesson) {
  if (lesson.cure.empty()) {
    emit nextLessonRequested();
  } else {
    // A copy, as opening the cure replaces the lesson.
    emit lessonRequested(QString::fromStdString(lesson.cure), std::filesystem::path(lesson.folder));
  }
}

void Workspace::replaceLock(const LockKindPtr& old, const LockKindPtr& edited,
                            const QObject* origin) {
  const auto isOld = [&](const LockKindPtr& lock) {
    return lock->name == old->name && lock->fileText == old->fileText;
  };
  std::ranges::replace_if(locks_, isOld, edited);
  emit locksChanged();
  if (!isOld(scenario_.settings.lock)) return;
  scenario_.adapt();
  scenario_.settings.lock = edited;
  emit scenarioChanged(origin);
}

void Workspace::addLock(const LockKindPtr& lock) {
  if (lock->isBuiltIn()) return;
  const auto old = std::ranges::find_if(locks_, [&](const LockKindPtr& known) {
    return !known->isBuiltIn() && known->name == lock->name;
  });
  if (old != locks_.end() && (*old)->fileText == lock->fileText) return;
  if (old != locks_.end()) {
    *old = lock;
  } else {
    locks_.push_back(lock);
  }
  emit locksChanged();
}

}  // namespace locklab::ui
