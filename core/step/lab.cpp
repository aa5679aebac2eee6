#include "step/lab.hpp"

#include <utility>

namespace locklab {

Lab::Lab(const ServerProgram& program) {
  std::array starting{startServer(program, &clocks_.front()),
                      startServer(program, &clocks_.back())};
  servers_ = {starting[0].get(), starting[1].get()};
}

void Lab::reset() {
  if (std::exchange(usedTransactions_, false)) connections_.clear();
  setTime(Millis{0});
  for (const auto& server : servers_) server->admin().require(Command("FLUSHALL"));
}

void Lab::setTime(Millis now) {
  for (LabClock& clock : clocks_) clock.set(now);
}

Reply Lab::ask(WorkerId worker, const Exchange& exchange) {
  usedTransactions_ =
      usedTransactions_ || exchange.command.is("WATCH") || exchange.command.is("MULTI");
  return connection(exchange.server, worker).ask(exchange.command);
}

Connection& Lab::connection(ServerId serverId, WorkerId worker) {
  return connections_.try_emplace({serverId, worker}, server(serverId).workerEndpoint())
      .first->second;
}

}  // namespace locklab
