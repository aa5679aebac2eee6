#include "program/outside_program.hpp"

#include "base/language.hpp"

namespace locklab {

RehearsalServer& OutsideProgram::server() {
  const std::lock_guard lock(mutex_);
  if (isRecorded()) {
    throw LabError(translated(
        "this is the record of a program, and opening a file never starts one. To run it, give its "
        "command again with --program, or choose it in the window"));
  }
  if (!server_) server_ = std::make_unique<RehearsalServer>(plan_.redis);
  return *server_;
}

ProgramMemory& OutsideProgram::memoryFor(ProgramSettings settings) {
  const std::lock_guard lock(mutex_);
  if (const auto known = memories_.find(settings); known != memories_.end()) return *known->second;
  auto memory = std::make_unique<ProgramMemory>(plan_, settings, server());
  return *(memories_[settings] = std::move(memory));
}

ProgramMemory& OutsideProgram::memoryLike(ProgramSettings settings) {
  const std::lock_guard lock(mutex_);
  for (const auto& [known, memory] : memories_) {
    if (ProgramSettings{known.lease, known.retry, settings.wait, known.permits} == settings)
      return *memory;
  }
  return memoryFor(settings);
}

int OutsideProgram::revision() {
  const std::lock_guard lock(mutex_);
  int sum = 0;
  for (const auto& [settings, memory] : memories_) sum += memory->revision();
  return sum;
}

std::size_t OutsideProgram::processesStarted() {
  const std::lock_guard lock(mutex_);
  std::size_t sum = 0;
  for (const auto& [settings, memory] : memories_) sum += memory->processesStarted();
  return sum;
}

ProgramSettings programSettingsOf(const Settings& settings) {
  return {settings.lease, settings.retry, settings.wait, settings.permits};
}

}  // namespace locklab
