#include "code/store.hpp"
#include "workloads/counter.hpp"

namespace locklab {

Task<Outcome> count(
  Lock& lock, int& left) {
  Worker& me = lock.me;
  Store db(lock, "counter");
  Millis workTime = me.settings().work;
  for (; left > 0; --left) {
    Reply old = co_await db.read();
    auto n = old.number();
    co_await me.sleep(workTime);
    Reply put = co_await db.write(n + 1);
    if (put.isNil())
      co_return Outcome::refused;
    me.note(counter::written, 0, n + 1);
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
