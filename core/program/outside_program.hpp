#pragma once

#include "model/settings.hpp"
#include "program/program_memory.hpp"

namespace locklab {

/// A command line that stands for a lock, with all that the lab has learnt of it. Any thread may
/// use it.
class OutsideProgram {
 public:
  /// With an empty command it is a program that a trace has recorded, and never starts.
  explicit OutsideProgram(ProgramPlan plan) : plan_(std::move(plan)) {}

  const ProgramPlan& plan() const { return plan_; }
  bool isRecorded() const { return plan_.command.empty(); }

  /// These throw LabError.
  RehearsalServer& server();
  ProgramMemory& memoryFor(ProgramSettings settings);
  /// For the lab's solo runs, which never wait: any that differs only in its wait will do.
  ProgramMemory& memoryLike(ProgramSettings settings);

  /// It changes whenever HabitsChanged is first thrown for a cause.
  int revision();
  std::size_t processesStarted();

 private:
  ProgramPlan plan_;
  std::recursive_mutex mutex_;
  std::unique_ptr<RehearsalServer> server_;
  std::map<ProgramSettings, std::unique_ptr<ProgramMemory>> memories_;
};

ProgramSettings programSettingsOf(const Settings& settings);

}  // namespace locklab
