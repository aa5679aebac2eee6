#include "code/program.hpp"

#include <fmt/format.h>

#include "code/workload.hpp"

namespace locklab {

Task<> Program::serveAll() {
  const Settings& settings = me.settings();
  for (round = 0; round < settings.rounds; ++round) {
    me.summarize(0, [&] { return fmt::format("{} {}", round, me.acquisitions()); });
    id = settings.workload->idOf(settings, me.identity().role, round);
    co_await rest(pause());
    bool failed = false;
    try {
      co_await serve();
    } catch (const WorkError&) {
      failed = true;
    }
    if (failed) {
      me.setPhase(Phase::release);
      co_await cleanUp();
    }
  }
  if (!me.hasBackgroundTask()) co_return;
  // Only a watchdog that outlasts a whole lease is shown to keep the lock for ever.
  me.summarize(0, [] { return "done"; });
  co_await rest(settings.lease + Millis{1});
  me.setPhase(Phase::idle);
  if (me.hasBackgroundTask()) co_await me.joinTasks();
}

Task<bool> Program::locked(const std::string& name) {
  return workUnder(lockNamed(me, name), Afterwards::release);
}

Task<bool> Program::lockedIfFree(const std::string& name, Afterwards afterwards) {
  auto lock = lockNamed(me, name);
  lock->attempts = 1;
  return workUnder(std::move(lock), afterwards);
}

Task<bool> Program::workUnder(std::unique_ptr<Lock> lock, Afterwards afterwards) {
  Task<Outcome> job = workToTheEnd();
  const Outcome outcome = co_await underLock(*lock, std::move(job), id, afterwards);
  me.setPhase(Phase::work);
  co_return outcome != Outcome::gaveUp;
}

Task<Outcome> Program::workToTheEnd() {
  co_await work();
  co_return Outcome::done;
}

Task<> Program::rest(Millis duration, Here here) {
  me.setPhase(Phase::idle);
  co_await sleep(duration, here);
  me.setPhase(Phase::work);
}

std::string Program::key(std::string_view name, int number) const {
  return key(fmt::format("{}:{}", name, number));
}

std::string Program::lockOfId() const {
  return me.settings().workload->lockNameFor(id);
}

Task<> lifeOf(Worker& me) {
  const std::unique_ptr<Program> program = me.settings().workload->programFor(me);
  co_await program->serveAll();
}

std::unique_ptr<Lock> lockNamed(Worker& me, std::string_view name) {
  return me.settings().lock->make(me, me.keyNamed(name));
}

}  // namespace locklab
