#include "model/worker_status.hpp"

namespace locklab {

namespace {

std::optional<Activity> activityAfter(EventKind kind) {
  switch (kind) {
    case EventKind::arrived:
    case EventKind::poised:
    case EventKind::command:
    case EventKind::mutexLocked:
    case EventKind::unblocked:
    case EventKind::received:
      return Activity::ready;
    case EventKind::slept:
    case EventKind::taskSlept:
      return Activity::sleeping;
    case EventKind::awaitsMutex:
      return Activity::wantsMutex;
    case EventKind::blocked:
      return Activity::blocked;
    case EventKind::lingers:
      return Activity::lingering;
    case EventKind::finished:
    case EventKind::taskEnded:
      return Activity::finished;
    case EventKind::crashed:
      return Activity::crashed;
    default:
      return std::nullopt;
  }
}

}  // namespace

void WorkerStatus::apply(const Event& event) {
  if (event.kind == EventKind::stalled || event.kind == EventKind::resumed)
    stalled = event.kind == EventKind::stalled;
  if (const auto* lock = event.find<LockName>(); lock != nullptr && event.kind == EventKind::began)
    lockInUse = lock->text;
  if (event.kind == EventKind::released) lockInUse.clear();

  const auto activity = activityAfter(event.kind);
  if (!activity) return;
  tasks.resize(std::max(tasks.size(), indexOf(event.task) + 1), {Activity::finished, Phase::renew});
  TaskStatus& task = tasks[indexOf(event.task)] = {*activity, event.phase};
  task.endless = event.kind == EventKind::blocked && event.find<Millis>() == nullptr;
  task.receives = event.kind == EventKind::unblocked;
  if ((event.kind == EventKind::poised || task.receives) && event.exchange() != nullptr)
    task.sendsTo = event.exchange()->server;
  if (event.kind == EventKind::taskEnded) task.phase = Phase::renew;
  while (tasks.size() > 1 && tasks.back().activity == Activity::finished) tasks.pop_back();
  if (ended()) *this = {{main()}};
}

TaskId WorkerStatus::frontTask() const {
  std::size_t index = tasks.size() - 1;
  while (index > 0 && tasks[index].activity != Activity::ready) --index;
  return taskAt(index);
}

}  // namespace locklab
