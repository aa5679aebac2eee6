#pragma once

#include <absl/container/flat_hash_map.h>

#include "program/habits.hpp"

namespace locklab {

/// The lab has learnt that the program is not as its rehearsals made it seem, and has forgotten
/// what it had remembered. The run must start again.
class HabitsChanged : public LabError {
 public:
  using LabError::LabError;
};

/// A program that repeats itself is a function of its timed inputs, so each answer is remembered in
/// a tree and a process runs only for a new branch. It gets there by a replay, which also tests
/// that it repeats itself. Any thread may use this.
class ProgramMemory {
 public:
  /// Rehearses the program. Throws LabError.
  ProgramMemory(const ProgramPlan& plan, ProgramSettings settings, RehearsalServer& server);

  /// For a program that does not repeat itself, it has a process of its own.
  std::unique_ptr<Dialogue> open(WallClock wall);
  Habits habits();
  /// It changes whenever HabitsChanged is first thrown for a cause.
  int revision();
  std::size_t processesStarted();

 private:
  class Cursor;

  struct Node {
    Node* parent = nullptr;
    ProgramInput input;
    ProgramOutput output;
    WallClock wall;
    std::optional<Millis> timer;
    Millis silentFor{};  ///< As far as it has been run ahead and found no timer.
    absl::flat_hash_map<std::string, Node*> children;
  };
  struct Player {
    std::unique_ptr<TracedProcess> process;
    Node* at = nullptr;  ///< Null if it is not on the tree.
  };

  Node& follow(Node& from, const ProgramInput& input);
  std::optional<Millis> timerOf(Node& node, Millis horizon);
  Node& add(Node& parent, const ProgramInput& input, ProgramOutput output);
  Player& playerAt(Node& target);
  Player& playerAtStart(Node& root);
  std::unique_ptr<TracedProcess> start(std::uint64_t seed);
  std::unique_ptr<TracedProcess> takeNewProcess();
  [[noreturn]] void noteDifference(const TimedOutput& remembered, const TimedOutput& found);
  [[noreturn]] void forgetAll(const std::string& why);

  const ProgramPlan* plan_;
  ProgramSettings settings_;
  RehearsalServer* server_;
  Rehearsal rehearsal_;

  std::mutex mutex_;
  Habits habits_;
  int revision_ = 0;
  std::size_t processesStarted_ = 0;
  std::deque<Node> nodes_;
  std::map<WallClock, Node*> roots_;
  std::list<Player> players_;                          ///< The one that was used last comes first.
  std::deque<std::unique_ptr<TracedProcess>> spares_;  ///< Started ahead, and never used.
};

}  // namespace locklab
