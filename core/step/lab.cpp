#include "step/lab.hpp"

namespace locklab {

Lab::Lab(const ServerProgram& program) {
  for (auto starting =
           std::array{startServer(program, &clocks_[0]), startServer(program, &clocks_[1])};
       const ServerId id : allServers) {
    servers_.at(indexOf(id)) = starting.at(indexOf(id)).get();
  }
}

void Lab::reset() {
  connections_.clear();
  setTime(Millis{0});
  for (const auto& server : servers_) server->admin().require(Command("FLUSHALL"));
}

void Lab::setTime(Millis now) {
  for (LabClock& clock : clocks_) clock.set(now);
}

Connection& Lab::connection(ServerId serverId, WorkerId worker) {
  return connections_.try_emplace({serverId, worker}, server(serverId).workerEndpoint())
      .first->second;
}

}  // namespace locklab
