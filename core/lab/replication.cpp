#include "lab/replication.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <thread>

#include "base/errors.hpp"

namespace locklab {

namespace {

/// The reply to ROLE lists each replica that is online, with the offset that it has acknowledged.
bool hasAcknowledged(const Reply& role, const Server& replica) {
  return std::ranges::any_of(role.items.at(2).items, [&](const Reply& listed) {
    return listed.items.at(1).number() == replica.port() &&
           listed.items.at(2).number() >= role.items.at(1).number();
  });
}

/// Left to itself, a replica acknowledges once a second.
void prompt(Server& replica) {
  replica.admin().send(Command("REPLCONF", "GETACK", "*"));  // It has no reply.
  replica.admin().require(Command("PING"));
}

}  // namespace

ServerPlan replicatingPlan(const std::string& password) {
  // No file is written, and no timeout can follow from a leap of the lab clock.
  return {
      fmt::format("repl-diskless-sync yes\nrepl-diskless-sync-delay 0\nrepl-diskless-load swapdb\n"
                  "repl-timeout 2000000000\nhz 100\nuser replica on >{0} +@all ~* &*\n"
                  "masteruser replica\nmasterauth {0}\n",
                  password),
      password};
}

void link(Server& primary, Server& replica) {
  admitReplicas(primary.admin());
  // Starting afresh, it connects at once and not at its next retry.
  replica.admin().require(Command("REPLICAOF", "NO", "ONE"));
  replica.admin().require(Command("REPLICAOF", "127.0.0.1", primary.port()));
  awaitServers(translatable("the replica to connect"),
               [&] { return replica.admin().require(Command("ROLE")).items.at(3) == "connected"; });
  catchUp(primary, replica);
  // The primary starts to stream only on an acknowledgement that follows the copy.
  prompt(replica);
}

void shutOutReplicas(Connection& primary) {
  primary.require(Command("ACL", "SETUSER", "replica", "off"));
  primary.require(Command("CLIENT", "KILL", "USER", "replica"));
}

void admitReplicas(Connection& primary) {
  primary.require(Command("ACL", "SETUSER", "replica", "on"));
}

void catchUp(Server& primary, Server& replica) {
  awaitServers(translatable("the replica to catch up"), [&] {
    prompt(replica);
    return hasAcknowledged(primary.admin().require(Command("ROLE")), replica);
  });
}

void awaitServers(std::string_view what, const std::function<bool()>& condition) {
  const auto deadline = std::chrono::steady_clock::now() + std::chrono::seconds(30);
  for (std::chrono::microseconds pause{20}; !condition();
       pause = std::min<std::chrono::microseconds>(pause * 3 / 2, Millis{20})) {
    if (std::chrono::steady_clock::now() > deadline)
      throw LabError(translated("gave up waiting for {}", translation(what)));
    std::this_thread::sleep_for(pause);
  }
}

}  // namespace locklab
