#pragma once

#include "workloads/tickets.hpp"

namespace locklab::tickets {

/// What it saw may be old by the time
/// that it acts on it.
struct CheckThenDecr : Seller {
  using Seller::Seller;

  Task<> serve() override {
    return work();
  }

  Task<> work() override {
    Reply sale =
      co_await db("MGET", closed, stock);
    Reply bought = co_await db(
      "SISMEMBER", buyers, id);
    if (!mayBuy(sale, bought)) co_return;
    co_await sleep(workTime);
    Reply left =
      co_await db("DECR", stock);
    note(taken, left);
    Reply added =
      co_await db("SADD", buyers, id);
    note(handed, added);
  }
};

/// Every sale changes the stock, so EXEC
/// aborts if any came in between.
struct WatchMulti : Seller {
  using Seller::Seller;

  Task<> serve() override {
    co_await db("WATCH", stock);
    Reply sale =
      co_await db("MGET", closed, stock);
    Reply bought = co_await db(
      "SISMEMBER", buyers, id);
    if (!mayBuy(sale, bought)) {
      co_await db("UNWATCH");
      co_return;
    }
    co_await sleep(workTime);
    co_await db("MULTI");
    co_await db("DECR", stock);
    co_await db("SADD", buyers, id);
    Reply done = co_await db("EXEC");
    noteSale(done);
  }

  Task<> cleanUp() override {
    co_await tryDb("DISCARD");
    co_await db("UNWATCH");
  }
};

/// Nothing can come between the checks
/// and the sale.
struct OneScript : Seller {
  using Seller::Seller;

  Task<> serve() override {
    Script lua{"check and sell", R"(
      local call = redis.call
      local closed, stock, buyers =
        unpack(KEYS)
      if call('EXISTS', closed) == 1
      then return 'not open' end
      if call('SISMEMBER', buyers,
        ARGV[1]) == 1
      then return 'bought' end
      if call('GET', stock) + 0 < 1
      then return 'sold out' end
      return {call('DECR', stock),
        call('SADD', buyers, ARGV[1])})"};
    co_await sleep(workTime);
    Reply done = co_await db(
      "EVAL", lua, 3, closed, stock,
      buyers, id);
    noteSale(done);
  }
};

struct UnderLock : CheckThenDecr {
  using CheckThenDecr::CheckThenDecr;

  Task<> serve() override {
    bool won = co_await locked(oneLock);
    if (!won) note(turnedAway);
  }
};

}  // namespace locklab::tickets
