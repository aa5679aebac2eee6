#include "catalog/catalog.hpp"

#include "base/language.hpp"
#include "every_lock.hpp"
#include "workloads/cache.hpp"
#include "workloads/counter.hpp"
#include "workloads/job.hpp"
#include "workloads/stale.hpp"
#include "workloads/tickets.hpp"
#include "workloads/transaction.hpp"
#include "workloads/users.hpp"

namespace locklab {

std::vector<LockKindPtr> builtInLocks() {
  using namespace locks;
  return {
      describeLock<None>("none", translatable("no lock at all")),
      describeLock<LocalMutex>("local-mutex", translatable("a mutex of the worker's host"),
                               {.usesHost = true}),
      describeLock<GetThenSet>("get-then-set",
                               translatable("GET, and if empty SET with a TTL; DEL")),
      describeLock<Setnx>("setnx", translatable("SETNX; DEL")),
      describeLock<Identity>("identity", translatable("SETNX with a token; GET, compare, DEL")),
      describeLock<Blocking>("blocking", translatable("identity, and it retries for a while")),
      describeLock<SetnxExpire>("setnx-expire", translatable("SETNX, then PEXPIRE; DEL")),
      describeLock<TtlPlainDel>("ttl-plain-del", translatable("SET NX PX; DEL")),
      describeLock<Timestamp>("timestamp",
                              translatable("SET NX PX with the time as token; GET, compare, DEL"),
                              {.readsClock = true}),
      describeLock<Getset>(
          "getset", translatable("SETNX with a deadline as value; GETSET takes an expired one"),
          {.readsClock = true, .usesHost = true, .opaque = true}),
      describeLock<Ttl>("ttl", translatable("SET NX PX with a token, retrying; GET, compare, DEL")),
      describeLock<LuaRelease>("lua-release",
                               translatable("ttl, but one atomic Lua script compares and deletes")),
      describeLock<Fencing>("fencing",
                            translatable("lua-release, and a fencing token that the store checks"),
                            {.fences = true}),
      describeLock<OwnToken>("own-token",
                             translatable("lua-release; a retry accepts its own token"),
                             {.opaque = true}),
      describeLock<Evalsha>("evalsha",
                            translatable("lua-release by EVALSHA, and by EVAL after NOSCRIPT"),
                            {.usesScriptCache = true}),
      describeLock<MultiRelease>("multi-release", translatable("ttl, released in MULTI"),
                                 {.opaque = true}),
      describeLock<WaitReplica>("wait-replica",
                                translatable("lua-release, and WAIT until a replica has the key"),
                                {.needsReplica = true}),
      describeLock<Watchdog>(
          "watchdog", translatable("lua-release, and a watchdog renews the TTL, as in Redisson")),
      describeLock<Reentrant>(
          "reentrant",
          translatable("a hash of owner and count, as in Redisson: its holder can take it again"),
          {.opaque = true}),
      describeLock<PubsubNaive>(
          "pubsub-naive",
          translatable("lua-release; a waiter subscribes, and the release publishes"),
          {.waitsForSignal = true}),
      describeLock<Pubsub>(
          "pubsub",
          translatable("pubsub-naive, and one more try after subscribing, as in Redisson"),
          {.waitsForSignal = true}),
      describeLock<Redlock>("redlock",
                            translatable("a majority of five independent servers, within the TTL"),
                            {.servers = 5}),
  };
}

LockKindPtr builtInLock(std::string_view name) {
  const std::vector<LockKindPtr> all = builtInLocks();
  Names names;
  for (const LockKindPtr& kind : all) names.push_back(kind->name);
  return all[choose("lock", name, names)];
}

Names courseLockNames() {
  return {"setnx", "identity", "blocking", "ttl", "lua-release"};
}

const Workloads& builtInWorkloads() {
  static const Workloads all = [] {
    Workloads list;
    for (const auto family : {
             counterWorkloads,
             users::workloads,
             job::workloads,
             tickets::workloads,
             transaction::workloads,
             cache::workloads,
             stale::workloads,
         }) {
      std::ranges::move(family(), std::back_inserter(list));
    }
    return list;
  }();
  return all;
}

const Workload* workloadNamed(std::string_view name) {
  Names names;
  for (const auto& workload : builtInWorkloads()) names.push_back(workload->name());
  return builtInWorkloads()[choose("workload", name, names)].get();
}

std::vector<const Workload*> versionsOf(const Workload& workload) {
  std::vector<const Workload*> versions;
  for (const auto& other : builtInWorkloads()) {
    if (other->family.name == workload.family.name) versions.push_back(other.get());
  }
  return versions;
}

Settings defaultSettings() {
  return {.lock = builtInLock("lua-release"), .workload = workloadNamed("counter")};
}

}  // namespace locklab
