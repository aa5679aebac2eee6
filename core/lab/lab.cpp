#include "lab/lab.hpp"

#include "base/errors.hpp"
#include "lab/replication.hpp"
#include "redis/signal_commands.hpp"

namespace locklab {

Lab::Lab(const ServerProgram& program) : pool_(program, ServerPool::Clocks::lab) {
  pool_.warmUp();
}

void Lab::reset(const Settings& settings) {
  const Layout layout = layoutOf(settings);
  if (layout.isManaged()) {
    throw InputError(
        translated("the topology {} keeps its own time, so it runs in Live only; replica is its "
                   "like in Step and Check",
                   nameIn(topologyNames, layout.topology)));
  }
  if (std::exchange(reconnectsAtReset_, false) || layout != conditions().layout ||
      layout.persistence != Persistence::none) {
    connections_.clear();
  }
  subscribers_.clear();
  queuing_.clear();
  pool_.reset(settings);
}

void Lab::applyFault(const Move& fault) {
  const auto isBroken = [&](const Line& line) {
    return line.first == fault.server &&
           (traitsOf(fault.kind).killsServer || line.second == fault.worker);
  };
  std::erase_if(connections_, [&](const auto& entry) { return isBroken(entry.first); });
  std::erase_if(subscribers_, [&](const auto& entry) { return isBroken(entry.first); });
  std::erase_if(queuing_, isBroken);
  pool_.applyFault(fault);
}

void Lab::disconnect(ServerId server, WorkerId worker) {
  connections_.erase({server, worker});
  queuing_.erase({server, worker});
}

void Lab::dropSubscriptions(ServerId server, WorkerId worker) {
  subscribers_.erase({server, worker});
}

std::vector<Message> Lab::takeMessages(ServerId server) {
  std::vector<Message> messages;
  for (auto& [line, subscriber] : subscribers_) {
    if (line.first != server) continue;
    for (Reply& reply : subscriber.takeAll()) messages.push_back({line.second, std::move(reply)});
  }
  return messages;
}

void Lab::repair() {
  for (const Move& repair : pool_.repairs()) applyFault(repair);
}

Reply Lab::ask(WorkerId worker, const Exchange& exchange) {
  if (!conditions().reaches(worker, exchange.server)) return Reply::silence();
  const Command& command = exchange.command;
  const Line line{exchange.server, worker};
  if (changesSubscription(command)) {
    return subscribers_.try_emplace(line, server(exchange.server).workerEndpoint())
        .first->second.ask(command);
  }
  if (command.is("MULTI") && command.words().size() == 1) queuing_.insert(line);
  if (command.is("EXEC") || command.is("DISCARD")) queuing_.erase(line);
  reconnectsAtReset_ = reconnectsAtReset_ || command.is("WATCH") || command.is("MULTI");
  Connection& own = connection(exchange.server, worker);
  const bool waitsInVain = command.waitTimeout() && parseInteger(command.words().at(1)) >
                                                        (conditions().replicates() ? 1 : 0);
  return waitsInVain ? timedOut(own, command) : own.ask(command);
}

// A timeout follows the lab clock and so would never come: the server is told to act as if it had.
Reply Lab::timedOut(Connection& waiter, const Command& wait) {
  Connection& admin = server(ServerId::lock).admin();
  waiter.send(wait);
  std::string blocked;
  awaitServers(translatable("WAIT to block"), [&] {
    const std::string clients = admin.require(Command("CLIENT", "LIST")).text;
    for (const std::string_view client : split(clients, '\n')) {
      if (client.find(" flags=b ") != std::string_view::npos) blocked = split(client, ' ').front();
    }
    return !blocked.empty() || waiter.awaitInput({});
  });
  if (blocked.empty()) return waiter.receive();  // It was malformed, or is queued in a transaction.
  if (wait.waitTimeout() == Millis{})
    throw LabError(
        translated("a WAIT with a timeout of 0 would block for ever, as too few replicas answer"));
  admin.require(Command("CLIENT", "UNBLOCK", blocked.substr(blocked.find('=') + 1), "TIMEOUT"));
  return waiter.receive();
}

Connection& Lab::connection(ServerId serverId, WorkerId worker) {
  return connections_.try_emplace({serverId, worker}, server(serverId).workerEndpoint())
      .first->second;
}

}  // namespace locklab
