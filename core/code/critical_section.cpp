#include "code/critical_section.hpp"

#include <fmt/format.h>

#include "workloads/shown/caller.hpp"

namespace locklab {
namespace {

Task<> callOf(Caller& caller, Unlock unlock, Afterwards afterwards, Depth depth) {
  if (afterwards == Afterwards::keep) return caller.neverUnlock();
  if (unlock == Unlock::afterWork) return caller.unlockAfterWork();
  if (unlock == Unlock::always && depth == Depth::outermost) return caller.unlockAlways();
  return caller.unlockInFinally();
}

}  // namespace

CriticalSection::CriticalSection(Lock& lock, Task<Outcome> job, const int& progress, Depth depth)
    : lock_(&lock),
      job_(std::move(job)),
      progress_(&progress),
      depth_(depth),
      start_(lock.me.history().size()) {}

Task<bool> CriticalSection::acquire() {
  Worker& me = lock_->me;
  const bool outermost = depth_ == Depth::outermost;
  me.setPhase(Phase::acquire);
  if (outermost) me.mark(EventKind::began, LockName{lock_->key});
  lock_->beginAcquire();
  bool won = false;
  try {
    won = co_await lock_->acquire();
  } catch (const GiveUp&) {
    won = false;
  }
  if (!won) {
    me.mark(EventKind::gaveUp);
    co_return false;
  }
  me.mark(outermost ? EventKind::entered : EventKind::won,
          LockName{lock_->key, me.settings().permits});
  if (outermost) me.summarize(start_, [&] { return "inside " + lock_->memory(); });
  co_return true;
}

void CriticalSection::leave() {
  if (depth_ == Depth::nested) return;
  if (outcome_ == Outcome::refused) lock_->me.mark(EventKind::refused);
  lock_->me.mark(EventKind::left, LockName{lock_->key});
}

Task<> CriticalSection::work() {
  lock_->me.setPhase(Phase::work);
  Task<Outcome> job = std::move(job_);
  try {
    outcome_ = co_await job;
  } catch (const WorkError&) {
    leave();
    throw;
  }
  leave();
}

Task<> CriticalSection::release() {
  if (depth_ == Depth::outermost) {
    lock_->me.summarize(start_, [&] {
      return fmt::format("leaving {} {} {}", static_cast<int>(outcome_), *progress_,
                         lock_->memory());
    });
  }
  lock_->me.setPhase(Phase::release);
  return lock_->release();
}

Site callerOrigin(Lock& lock, Afterwards afterwards, Depth depth) {
  const int progress = 0;
  Caller caller(lock, {}, progress, depth);
  return callOf(caller, lock.me.settings().unlock, afterwards, depth).origin();
}

Task<Outcome> underLock(Lock& lock, Task<Outcome> work, const int& progress,
                        Afterwards afterwards) {
  Caller caller(lock, std::move(work), progress, Depth::outermost);
  try {
    co_await callOf(caller, lock.me.settings().unlock, afterwards, Depth::outermost);
  } catch (const WorkError&) {
    caller.noteError();
  }
  lock.me.mark(EventKind::released, LockName{lock.key});
  co_return caller.outcome();
}

Task<Outcome> nestedUnder(Lock& lock, Task<Outcome> work) {
  const int progress = 0;
  Caller caller(lock, std::move(work), progress, Depth::nested);
  try {
    co_await callOf(caller, lock.me.settings().unlock, Afterwards::release, Depth::nested);
  } catch (const WorkError&) {
    caller.noteError();
  }
  lock.me.setPhase(Phase::work);
  co_return caller.outcome() == Outcome::gaveUp ? Outcome::done : caller.outcome();
}

}  // namespace locklab
