#include "step/real_servers.hpp"

namespace locklab {

void RealServers::reset(const Settings& settings) {
  lab_->reset(settings);
  known_ = {};
}

Keyspace RealServers::keysOn(ServerId server, std::string_view start,
                             const NameFilter& wanted) const {
  return keysAmong(known_.at(indexOf(server)).keys, start, wanted);
}

Servers::Sent RealServers::send(WorkerId worker, const Exchange& exchange) {
  Sent sent{lab_->ask(worker, exchange)};
  read(exchange.server, sent.edits);
  if (exchange.server == ServerId::lock && conditions().replicates())
    read(ServerId::replica, sent.edits);
  return sent;
}

ServerEdits RealServers::applyFault(const Move& fault) {
  lab_->applyFault(fault);
  return readAll();
}

ServerEdits RealServers::passTime(Millis time) {
  if (clock() + time > 2 * longestTtl)
    throw LabError("the lab clock reached its limit of 40 years");
  lab_->setTime(clock() + time);
  ServerEdits edits;
  for (const ServerId server : conditions().layout.servers()) {
    if (hasTtl(known_.at(indexOf(server)).keys)) read(server, edits);
  }
  return edits;
}

void RealServers::repair() {
  if (!conditions().anyFault) return;
  lab_->repair();
  readAll();
}

ServerEdits RealServers::readAll() {
  ServerEdits edits;
  for (const ServerId server : conditions().layout.servers()) read(server, edits);
  return edits;
}

void RealServers::read(ServerId server, ServerEdits& edits) {
  Known& known = known_.at(indexOf(server));
  // What a stopped server has lost shows when it starts, but a dead primary never starts as it was.
  const bool down = conditions()[server].down;
  if (down && server != ServerId::replica) return;
  Keyspace found = down ? Keyspace{} : readKeyspace(lab_->server(server).admin());
  if (server != ServerId::store) lab_->settle();
  for (KeyEdit& edit : editsBetween(known.keys, found)) {
    const bool expired =
        edit.before && edit.before->ttl && known.readAt + *edit.before->ttl < clock();
    edits.push_back({server, std::move(edit), expired});
  }
  known = {std::move(found), clock()};
}

}  // namespace locklab
