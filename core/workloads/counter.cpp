#include "workloads/counter.hpp"

#include <fmt/format.h>

namespace locklab {

std::unique_ptr<Lock> counterLock(Worker& me) {
  return me.settings().lock->make(me, me.keyNamed(lockKeyName));
}

Task<> countUp(Worker& me) {
  const Settings& settings = me.settings();
  for (int round = 0; round < settings.rounds; ++round) {
    int left = settings.increments;
    for (int redo = 0; redo <= settings.redos; ++redo) {
      me.condense(0,
                  [&] { return fmt::format("{} {} {} {}", round, redo, left, me.acquisitions()); });
      auto lock = counterLock(me);
      Task<Outcome> job = count(*lock, left);
      Outcome outcome = co_await underLock(*lock, std::move(job), left);
      if (outcome != Outcome::refused) break;
    }
  }
}

Task<> auditCounter(Worker& lab) {
  auto lock = counterLock(lab);
  Store db(*lock, "counter");
  Reply total = co_await db.read();
  lab.mark(EventKind::audited, total.number());
}

}  // namespace locklab
