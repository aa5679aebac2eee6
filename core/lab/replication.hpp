#pragma once

#include <functional>

#include "redis/server.hpp"

namespace locklab {

/// For every server that may be a primary or a replica. They must share `password`.
ServerPlan replicatingPlan(const std::string& password);

/// Makes `replica` follow `primary`, and returns once it has everything. All throw LabError.
void link(Server& primary, Server& replica);
/// Drops a primary's replicas and keeps them out; they go on trying.
void shutOutReplicas(Connection& primary);
void admitReplicas(Connection& primary);
/// Returns once a linked replica has acknowledged all that the primary has written.
void catchUp(Server& primary, Server& replica);

/// Polls, as the servers announce none of what the lab waits for. `what` ends "gave up waiting
/// for".
void awaitServers(std::string_view what, const std::function<bool()>& condition);

}  // namespace locklab
