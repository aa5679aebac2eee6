#pragma once

#include <vector>

#include "model/event.hpp"

namespace locklab {

enum class Activity : std::uint8_t {
  absent,
  ready,
  sleeping,
  wantsMutex,
  blocked,    ///< It waits for a message, or in a blocking pop.
  lingering,  ///< It waits for the worker's other tasks to end.
  finished,
  crashed
};

struct TaskStatus {
  Activity activity = Activity::absent;
  Phase phase = Phase::acquire;
  std::optional<ServerId> sendsTo;  ///< Where it is ready, and its request is a command.
  bool receives = false;  ///< It is ready, and its next step takes the outcome of its wait.
  bool endless = false;   ///< It is blocked, with no time limit.

  /// For a timer, a signal, or whichever comes first.
  bool waits() const { return activity == Activity::sleeping || activity == Activity::blocked; }
  auto operator<=>(const TaskStatus&) const = default;
};

/// All that the rules ask about a worker. Every mode derives it from the worker's events.
struct WorkerStatus {
  std::vector<TaskStatus> tasks{{}};  ///< By TaskId.
  bool stalled = false;
  std::string lockInUse;  ///< The one that it is acquiring, holding or releasing, if any.

  void apply(const Event& event);

  const TaskStatus& main() const { return tasks.front(); }
  bool isAbsent() const { return main().activity == Activity::absent; }
  bool lingers() const { return main().activity == Activity::lingering; }
  /// It wants its lock, and will do nothing until a signal comes or a timer runs out.
  bool awaitsSignal() const {
    return !stalled && main().activity == Activity::blocked && main().phase == Phase::acquire &&
           frontTask() == TaskId::main;
  }
  /// Nothing but a signal can make it do anything.
  bool waitsForEver() const { return !stalled && std::ranges::all_of(tasks, &TaskStatus::endless); }
  bool ended() const {
    return main().activity == Activity::finished || main().activity == Activity::crashed;
  }
  /// The one that a step moves unless it names another: a background task that is ready, or else
  /// the main one.
  TaskId frontTask() const;

  auto operator<=>(const WorkerStatus&) const = default;
};

}  // namespace locklab
