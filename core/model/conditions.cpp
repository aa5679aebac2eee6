#include "model/conditions.hpp"

#include "base/language.hpp"

namespace locklab {

namespace {

std::string unless(bool fine, std::string objection) {
  return fine ? "" : std::move(objection);
}

}  // namespace

std::vector<ServerId> Layout::servers() const {
  std::vector<ServerId> all;
  for (int number = 1; number <= lockServers; ++number) all.push_back(lockServer(number));
  if (topology == Topology::replica) all.push_back(ServerId::replica);
  all.push_back(ServerId::store);
  return all;
}

std::string Conditions::objectionOfLayout(const Move& move) const {
  if (move.server != ServerId::lock && layout.lockServers == 1)
    return translated("this run has only server 1");
  if (move.target() == Target::cluster) {
    return unless(layout.topology == Topology::cluster,
                  translated("that needs the topology cluster"));
  }
  if (move.target() == Target::replica) {
    return unless(layout.topology != Topology::single,
                  translated("there is no replica; set the topology to replica"));
  }
  if (move.target() == Target::connection) return {};
  if (layout.isManaged())
    return translated(
        "with Sentinel or Cluster, the primary is killed by \"fail over\", and no other fault "
        "strikes one server");
  if (move.kind == MoveKind::snapshot) {
    return unless(layout.persistence == Persistence::rdb,
                  translated("that needs the persistence rdb"));
  }
  return unless(
      move.kind == MoveKind::jump || move.duration.count() == 0 ||
          layout.persistence == Persistence::aof,
      translated("only an append-only file has a last second to lose; set the persistence to aof"));
}

std::string Conditions::objectionTo(const Move& move) const {
  if (std::string objection = objectionOfLayout(move); !objection.empty()) return objection;
  const OfServer& server = (*this)[move.server];
  const std::string name = serverText(move.server);
  const int mostFailovers = layout.topology == Topology::sentinel ? 2 : 1;
  switch (move.kind) {
    case MoveKind::start:
      return unless(server.down, translated("{} is running", name));
    case MoveKind::cut:
      return unless(!server.cutOff.contains(move.worker),
                    translated("{} is cut off already", nameOf(move.worker)));
    case MoveKind::mend:
      return unless(server.cutOff.contains(move.worker),
                    translated("{} is not cut off", nameOf(move.worker)));
    case MoveKind::failOver:
      if (layout.isManaged())
        return unless(
            failovers < mostFailovers && !migrating,
            migrating ? translated("a slot is being migrated") : translated("no replica is left"));
      return unless(!(*this)[ServerId::replica].down,
                    translated("the replica is down; mend it first"));
    case MoveKind::migrateSlot:
      return unless(!migrating && failovers == 0, migrating
                                                      ? translated("the slot is being migrated")
                                                      : translated("a primary has been killed"));
    case MoveKind::finishMigration:
      return unless(migrating, translated("no slot is being migrated"));
    default:
      break;
  }
  if (server.down) return translated("{} is down", name);
  if (move.kind == MoveKind::denyScripts)
    return unless(!server.scriptsDenied, translated("scripts are denied already"));
  if (move.kind == MoveKind::allowScripts)
    return unless(server.scriptsDenied, translated("scripts are allowed"));
  if (move.kind == MoveKind::mendReplica)
    return unless(replicaCut, translated("the replica is linked"));
  if (move.kind != MoveKind::cutReplica) return {};
  if (layout.isManaged() && (failovers > 0 || migrating))
    return translated("the primary has changed");
  return unless(!replicaCut, translated("the replica is cut off already"));
}

void Conditions::forgetHistory(bool keepsSkews) {
  anyFault = false;
  failovers = 0;
  for (OfServer& server : servers_) {
    server.hasSnapshot = false;
    if (!keepsSkews) server.skew = {};
  }
}

void Conditions::apply(const Move& move) {
  OfServer& server = servers_.at(indexOf(move.server));
  OfServer& replica = servers_.at(indexOf(ServerId::replica));
  anyFault = true;
  switch (move.kind) {
    case MoveKind::stop:
    case MoveKind::start:
      server.down = move.kind == MoveKind::stop;
      break;
    case MoveKind::snapshot:
      server.hasSnapshot = true;
      break;
    case MoveKind::jump:
      server.skew += move.duration;
      break;
    case MoveKind::cut:
      server.cutOff.insert(move.worker);
      break;
    case MoveKind::mend:
      server.cutOff.erase(move.worker);
      break;
    case MoveKind::denyScripts:
    case MoveKind::allowScripts:
      server.scriptsDenied = move.kind == MoveKind::denyScripts;
      break;
    case MoveKind::cutReplica:
    case MoveKind::mendReplica:
      replicaCut = move.kind == MoveKind::cutReplica;
      replica.down = false;
      break;
    case MoveKind::failOver:
      // The old primary takes the replica's place, dead and unlinked.
      ++failovers;
      replicaCut = !layout.isManaged();
      std::swap(server, replica);
      replica = {.down = !layout.isManaged(), .skew = replica.skew};
      break;
    case MoveKind::migrateSlot:
    case MoveKind::finishMigration:
      migrating = move.kind == MoveKind::migrateSlot;
      break;
    default:
      break;
  }
}

}  // namespace locklab
