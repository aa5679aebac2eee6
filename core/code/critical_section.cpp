#include "code/critical_section.hpp"

#include <fmt/format.h>

namespace locklab {
namespace {

bool callerUnlocks(Unlock unlock, Outcome outcome) {
  if (outcome == Outcome::gaveUp) return unlock == Unlock::always;
  return outcome != Outcome::failed || unlock != Unlock::afterWork;
}

Task<Outcome> guarded(Task<Outcome> work) {
  try {
    co_return co_await work;
  } catch (const WorkError&) {
    co_return Outcome::failed;
  }
}

Task<bool> acquired(Lock& lock) {
  lock.me.setPhase(Phase::acquire);
  lock.beginAcquire();
  try {
    co_return co_await lock.acquire();
  } catch (const GiveUp&) {
    co_return false;
  }
}

}  // namespace

Task<Outcome> underLock(Lock& lock, Task<Outcome> work, const int& progress,
                        Afterwards afterwards) {
  Worker& me = lock.me;
  const std::size_t start = me.history().size();
  const LockName name{lock.key};
  Outcome outcome = Outcome::gaveUp;

  me.setPhase(Phase::acquire);
  me.mark(EventKind::began, name);
  const bool won = co_await acquired(lock);
  if (!won) me.mark(EventKind::gaveUp);
  if (won) {
    me.mark(EventKind::entered, name);
    me.summarize(start, [&] { return "inside " + lock.memory(); });
    me.setPhase(Phase::work);
    outcome = co_await guarded(std::move(work));
    if (outcome == Outcome::refused) me.mark(EventKind::refused);
    me.mark(EventKind::left, name);
  }
  if (afterwards == Afterwards::release && callerUnlocks(me.settings().unlock, outcome)) {
    me.summarize(start, [&] {
      return fmt::format("leaving {} {} {}", static_cast<int>(outcome), progress, lock.memory());
    });
    me.setPhase(Phase::release);
    co_await lock.release();
  }
  me.mark(EventKind::released, name);
  co_return outcome;
}

Task<Outcome> nestedUnder(Lock& lock, Task<Outcome> work) {
  Worker& me = lock.me;
  const bool won = co_await acquired(lock);
  if (!won) me.mark(EventKind::gaveUp);
  if (won) me.mark(EventKind::won, LockName{lock.key});
  me.setPhase(Phase::work);
  if (!won) co_return Outcome::done;
  const Outcome outcome = co_await guarded(std::move(work));
  if (callerUnlocks(me.settings().unlock, outcome)) {
    me.setPhase(Phase::release);
    co_await lock.release();
    me.setPhase(Phase::work);
  }
  co_return outcome;
}

}  // namespace locklab
