#include "lab/server_pool.hpp"

#include <fmt/format.h>

#include "lab/replication.hpp"

namespace locklab {

Command rightsFor(const LockTraits& traits, bool scriptsDenied) {
  const auto right = [](bool given, const char* command) {
    return (given ? "+" : "-") + std::string(command);
  };
  Names words{"ACL",
              "SETUSER",
              "worker",
              right(!scriptsDenied, "eval"),
              right(traits.usesScriptCache && !scriptsDenied, "evalsha"),
              right(traits.usesScriptCache && !scriptsDenied, "script|load"),
              right(traits.needsReplica, "wait")};
  for (const char* command :
       {"subscribe", "unsubscribe", "psubscribe", "punsubscribe", "ssubscribe", "sunsubscribe",
        "blpop", "brpop", "blmove", "brpoplpush", "blmpop", "bzpopmin", "bzpopmax", "bzmpop",
        "client|id"})
    words.push_back(right(traits.waitsForSignal, command));
  return Command::fromWords(words);
}

ServerPlan ServerPool::planFor(ServerId server, const Layout& layout) const {
  if (server == ServerId::store) return {};
  if (layout.topology == Topology::replica &&
      (server == ServerId::lock || server == ServerId::replica)) {
    return replicatingPlan(password_);
  }
  ServerPlan plan{.onDisk = layout.persistence != Persistence::none};
  if (layout.persistence == Persistence::aof) {
    plan.configuration =
        fmt::format("appendonly yes\nauto-aof-rewrite-percentage 0\nappendfsync {}\n",
                    clocks_ == Clocks::lab ? "always" : "everysec");
  }
  return plan;
}

void ServerPool::prepare(const Layout& layout) {
  const bool stillLinked = conditions_.replicates() && layout.topology == Topology::replica;

  conditions_ = Conditions(layout);
  setTime({});
  if (layout.topology != Topology::replica) nodeOf(ServerId::replica).server.reset();
  std::vector<std::pair<Node*, std::future<std::unique_ptr<Server>>>> starting;
  for (const ServerId server :
       layout.isManaged() ? std::vector{ServerId::store} : layout.servers()) {
    Node& node = nodeOf(server);
    ServerPlan plan = planFor(server, layout);
    const bool hasFiles = plan.onDisk || (node.server && !node.server->folder().empty());
    if (node.server && node.server->isUp() && !hasFiles && node.configuration == plan.configuration)
      continue;
    node.server.reset();
    node = {clocks_ == Clocks::lab ? std::make_unique<LabClock>() : nullptr, nullptr,
            plan.configuration};
    starting.emplace_back(&node, startServer(program_, node.clock.get(), std::move(plan)));
  }
  for (auto& [node, started] : starting) node->server = started.get();
  if (layout.topology == Topology::replica && !stillLinked)
    link((*this)[ServerId::lock], (*this)[ServerId::replica]);
}

void ServerPool::reset(const Settings& settings) {
  const Layout layout = layoutOf(settings);
  prepare(layout);
  eviction_ = settings.eviction;
  traits_ = settings.lock->traits;
  // Whether a program waits so shows only when it runs.
  traits_.waitsForSignal = traits_.waitsForSignal || settings.lock->program != nullptr;
  for (const ServerId server :
       layout.isManaged() ? std::vector{ServerId::store} : layout.servers()) {
    tune(server);
    if (server != ServerId::replica) (*this)[server].admin().require(Command("FLUSHALL"));
    if (traits_.usesScriptCache) (*this)[server].admin().require(Command("SCRIPT", "FLUSH"));
  }
  settle();
}

void ServerPool::tune(ServerId server) {
  const std::array commands{
      rightsFor(traits_, conditions_[server].scriptsDenied),
      Command("CONFIG", "SET", "maxmemory-policy",
              nameIn(evictionNames, server == ServerId::store ? Eviction::noeviction : eviction_),
              "maxmemory-eviction-tenacity", 100)};
  Node& node = nodeOf(server);
  const std::string tuning = commands.front().wire() + commands.back().wire();
  if (std::exchange(node.tuning, tuning) != tuning) node.server->admin().requireAll(commands);
}

void ServerPool::setTime(Millis now) {
  now_ = now;
  for (std::size_t index = 0; index < serverCount; ++index) {
    const auto server = static_cast<ServerId>(index);
    if (const auto& clock = nodeOf(server).clock) clock->set(now + conditions_[server].skew);
  }
}

void ServerPool::setClockOf(ServerId server, Millis time) {
  nodeOf(server).clock->set(time);
}

void ServerPool::start(ServerId server, bool losingLastSecond) {
  Node& node = nodeOf(server);
  if (losingLastSecond) node.aof.loseLastSecond(node.server->folder());
  node.server->start();
  node.tuning.clear();
  tune(server);
  if (server != ServerId::lock || conditions_.layout.topology != Topology::replica) return;
  if (conditions_.replicaCut) {
    shutOutReplicas(node.server->admin());
  } else {
    link(*node.server, (*this)[ServerId::replica]);
  }
}

void ServerPool::applyFault(const Move& fault) {
  noteFiles();
  conditions_.apply(fault);
  if (conditions_.layout.isManaged()) return;
  Server& server = (*this)[fault.server];
  switch (fault.kind) {
    case MoveKind::stop:
    case MoveKind::restart:
    case MoveKind::start:
      server.stop();
      if (fault.kind != MoveKind::stop) start(fault.server, fault.duration.count() > 0);
      break;
    case MoveKind::snapshot:
      server.admin().require(Command("SAVE"));
      break;
    case MoveKind::fill:
      // Redis evicts all that its policy lets it before the write, which it then still refuses.
      server.admin().require(Command("CONFIG", "SET", "maxmemory", 1));
      server.admin().ask(Command("SET", std::string(machineryStem) + "filler", 1));
      server.admin().require(Command("CONFIG", "SET", "maxmemory", usualMaxmemory));
      break;
    case MoveKind::denyScripts:
    case MoveKind::allowScripts:
      tune(fault.server);
      break;
    case MoveKind::cutReplica:
      shutOutReplicas(server.admin());
      break;
    case MoveKind::mendReplica:
      if (!(*this)[ServerId::replica].isUp()) start(ServerId::replica, false);
      link(server, (*this)[ServerId::replica]);
      break;
    case MoveKind::failOver:
      server.stop();
      std::swap(places_.at(indexOf(ServerId::lock)), places_.at(indexOf(ServerId::replica)));
      (*this)[ServerId::lock].admin().require(Command("REPLICAOF", "NO", "ONE"));
      break;
    default:
      break;
  }
  setTime(now_);
  settle();
}

void ServerPool::noteFiles() {
  if (conditions_.layout.persistence != Persistence::aof) return;
  for (const ServerId server : conditions_.layout.servers()) {
    Node& node = nodeOf(server);
    if (holdsLocks(server) && node.server->isUp()) node.aof.note(node.server->folder(), now_);
  }
}

void ServerPool::settle() {
  noteFiles();
  if (clocks_ == Clocks::lab && conditions_.replicates())
    catchUp((*this)[ServerId::lock], (*this)[ServerId::replica]);
}

std::vector<Move> ServerPool::repairs() const {
  std::vector<Move> moves;
  Conditions mended = conditions_;
  const auto add = [&](const Move& move) {
    if (!mended.objectionTo(move).empty()) return;
    mended.apply(move);
    moves.push_back(move);
  };
  for (int number = 1; number <= conditions_.layout.lockServers; ++number) {
    add({.kind = MoveKind::start, .server = lockServer(number)});
    add({.kind = MoveKind::allowScripts, .server = lockServer(number)});
  }
  add({MoveKind::finishMigration});
  if (traits_.needsReplica) add({MoveKind::mendReplica});
  return moves;
}

}  // namespace locklab
