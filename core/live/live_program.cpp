#include "live/live_program.hpp"

#include "base/language.hpp"
#include "program/outside_program.hpp"
#include "program/program_lock.hpp"

namespace locklab {
namespace {

bool outlastsRelease(const Settings& settings) {
  return canBeProbed(settings) &&
         settings.lock->program->memoryLike(programSettingsOf(settings)).habits().outlastsRelease;
}

}  // namespace

ProgramClient* startProgram(Worker& worker) {
  constexpr int mostProcesses = 100;
  const Settings& settings = worker.settings();
  if (!runsProgram(settings)) return nullptr;
  if (settings.workers > mostProcesses) {
    throw InputError(translated("each worker of a program is a process, and Live starts at most {}",
                                mostProcesses));
  }
  auto client = std::make_unique<ProgramClient>(worker);
  client->startLive(outlastsRelease(settings));
  ProgramClient* const started = client.get();
  worker.lockClient = std::move(client);
  return started;
}

bool canBeProbed(const Settings& settings) {
  return !runsProgram(settings) || settings.lock->beyondCheck.empty();
}

void doubtProgram(const Settings& settings, Caveats& caveats) {
  if (!runsProgram(settings)) return;
  // The lab cannot tell a waiter that nothing will wake from one that is about to try again.
  caveats.doubted.set(indexOf(InvariantId::noMissedWakeUp));
  if (settings.lock->traits.waitsForSignal)
    caveats.notes.push_back(translated("Only Step and Check can see a program miss its wake-up."));
  if (!canBeProbed(settings) || outlastsRelease(settings))
    caveats.doubted.set(indexOf(InvariantId::noStuckLock));
}

}  // namespace locklab
