#include "code/store.hpp"
#include "workloads/counter.hpp"

namespace locklab {

Task<Outcome> count(
  Lock& lock, int& left) {
  Worker& me = lock.me;
  Store db(lock, "counter");
  Millis work = me.settings().work;
  for (; left > 0; --left) {
    Reply old = co_await db.read();
    co_await me.sleep(work);
    auto n = old.number() + 1;
    Reply put = co_await db.write(n);
    if (put.isNil())
      co_return Outcome::refused;
    me.note(counter::written, 0, n);
  }
  co_return Outcome::done;
}

Task<Outcome> countNested(
  Lock& outer, int& left) {
  auto inner =
    lockNamed(outer.me, lockKeyName);
  auto job = count(*inner, left);
  co_return co_await nestedUnder(
    *inner, std::move(job));
}

}  // namespace locklab
