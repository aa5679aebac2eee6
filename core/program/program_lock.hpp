#pragma once

#include "catalog/catalog.hpp"
#include "program/program_io.hpp"

// A program as a lock. Its LockKind has `program` set, and no source for a card: what it does shows
// in its events, where `command` events carry its commands and `logged` events its log.
namespace locklab {

/// Starts the program and rehearses it, which takes a second or so. Only a command line or a choice
/// in the window may lead here, never a file. Throws InputError or LabError.
LockKindPtr programLock(ProgramPlan plan, const Settings& settings);

/// What a trace says of a program. It cannot run.
LockKindPtr recordedProgram(std::string name, LockTraits traits);
bool isRecordedProgram(const LockKind& lock);

bool runsProgram(const Settings& settings);

/// Why an exhaustive check of the settings' program would prove nothing; empty if it would not.
std::string whyProgramIsBeyondCheck(const Settings& settings, const FaultBudget& budget);

/// How often the lab has had to forget what it remembered of the settings' program; 0 for any other
/// lock. A run during which this has changed is void.
int programRevision(const Settings& settings);

/// Calls `run` again for as long as it makes the lab learn more about the program.
template <class Run>
auto untilProgramIsKnown(const Settings& settings, const Run& run) {
  for (;;) {
    const int before = programRevision(settings);
    try {
      auto result = run();
      if (programRevision(settings) == before) return result;
    } catch (const LabError&) {
      if (programRevision(settings) == before) throw;
    }
  }
}

}  // namespace locklab
