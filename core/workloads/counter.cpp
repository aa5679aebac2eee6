#include "workloads/counter.hpp"

#include <fmt/format.h>

#include "code/store.hpp"

namespace locklab {
namespace {

Store counterUnder(Lock& lock) {
  return {
    lock, lock.me.keyNamed("counter")};
}

void done(
  Worker& me, std::int64_t value) {
  me.mark(EventKind::acknowledged, value);
}

}  // namespace

std::unique_ptr<Lock> counterLock(
  Worker& me) {
  return me.settings().lock->make(
    me, me.keyNamed(lockKeyName));
}

Task<Outcome> work(
  Lock& lock, int& left) {
  Worker& me = lock.me;
  Store db = counterUnder(lock);
  Millis busy = me.settings().work;
  for (; left > 0; --left) {
    Reply old = co_await db.read();
    co_await me.sleep(busy);
    auto n = old.number() + 1;
    Reply put = co_await db.write(n);
    if (put.isNil())
      co_return Outcome::refused;
    done(me, n);
  }
  co_return Outcome::done;
}

Task<> countUp(Worker& me) {
  const Settings& settings =
    me.settings();
  for (int round = 0;
       round < settings.rounds; ++round) {
    int left = settings.increments;
    for (int redo = 0;
         redo <= settings.redos; ++redo) {
      me.condense(0, [&] {
        return fmt::format(
          "{} {} {} {}", round, redo,
          left, me.acquisitions());
      });
      auto lock = counterLock(me);
      Task<Outcome> job =
        work(*lock, left);
      Outcome outcome =
        co_await underLock(
          *lock, std::move(job), left);
      if (outcome != Outcome::refused)
        break;
    }
  }
}

Task<> auditCounter(Worker& lab) {
  auto lock = counterLock(lab);
  Store db = counterUnder(*lock);
  Reply total = co_await db.read();
  lab.mark(
    EventKind::audited, total.number());
}

}  // namespace locklab
