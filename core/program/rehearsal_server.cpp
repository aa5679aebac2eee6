#include "program/rehearsal_server.hpp"

namespace locklab {

RehearsalServer::RehearsalServer(const ServerProgram& program) : server_(program, &clock_) {
  server_.admin().require(Command("ACL", "SETUSER", "worker", "+select"));
}

Reply RehearsalServer::answerHandshake(const Command& command) {
  const std::lock_guard lock(mutex_);
  const auto known = handshakes_.find(command.wire());
  return known != handshakes_.end() ? known->second
                                    : handshakes_[command.wire()] = server_.admin().ask(command);
}

Reply RehearsalServer::ask(ServerId server, const Command& command) {
  const std::lock_guard lock(mutex_);
  const bool isNew = !worker_;
  if (isNew) worker_ = std::make_unique<Connection>(server_.workerEndpoint());
  if (std::exchange(selected_, server) != server || isNew)
    worker_->require(Command("SELECT", static_cast<std::int64_t>(indexOf(server))));
  return worker_->ask(command);
}

void RehearsalServer::clear() {
  const std::lock_guard lock(mutex_);
  if (worker_) worker_->askAll(std::array{Command("DISCARD"), Command("UNWATCH")});
  server_.admin().require(Command("FLUSHALL"));
}

}  // namespace locklab
