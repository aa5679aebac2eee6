#include "lab/group.hpp"

#include <algorithm>

#include "base/language.hpp"
#include "lab/replication.hpp"

namespace locklab {

void Group::startNodes(const ServerProgram& program, const std::vector<ServerPlan>& plans) {
  std::vector<std::future<std::unique_ptr<Server>>> starting;
  starting.reserve(plans.size());
  for (const ServerPlan& plan : plans) starting.push_back(startServer(program, nullptr, plan));
  for (auto& started : starting) nodes_.push_back(started.get());
}

std::optional<std::size_t> Group::nodeAtPort(std::int64_t port) const {
  const auto found = std::ranges::find(nodes_, port, &Server::port);
  return found == nodes_.end() ? std::nullopt : std::optional<std::size_t>(found - nodes_.begin());
}

std::vector<std::size_t> Group::dataNodes() const {
  std::vector<std::size_t> alive;
  for (std::size_t node = 0; node < dataNodeCount_; ++node) {
    if (nodes_[node]->isUp()) alive.push_back(node);
  }
  return alive;
}

std::vector<std::size_t> Group::replicasOf(std::size_t primary) const {
  std::vector<std::size_t> replicas = dataNodes();
  std::erase_if(replicas, [&](std::size_t node) {
    const Reply role = connect(node).require(Command("ROLE"));
    return role.items.at(0) != "slave" || nodeAtPort(role.items.at(2).number()) != primary;
  });
  return replicas;
}

std::size_t Group::primaryOf(const std::string& key) const {
  std::optional<std::size_t> found;
  awaitServers(translatable("a new primary"),
               [&] { return (found = findPrimaryOf(key)).has_value(); });
  return found.value_or(0);
}

void Group::kill(std::size_t node) {
  const std::vector<std::size_t> replicas = replicasOf(node);
  nodes_.at(node)->stop();
  for (const std::size_t replica : replicas) {
    awaitServers(translatable("a replica to miss its primary"), [&] {
      const Reply role = connect(replica).require(Command("ROLE"));
      return role.items.at(0) != "slave" || role.items.at(3) != "connected";
    });
  }
}

std::vector<KeyState> Group::survey(const Names& keys) const {
  std::vector<KeyState> seen;
  for (std::size_t node = 0; node < nodes_.size(); ++node) {
    KeyState& view = seen.emplace_back(KeyState{nameOf(node), "down"});
    if (!nodes_[node]->isUp()) continue;
    Connection connection = connect(node);
    const Reply role = connection.require(Command("ROLE"));
    if (role.items.at(0) == "slave") {
      view.type = "replica";
      view.items = {"of " + nameOf(nodeAtPort(role.items.at(2).number()).value_or(0))};
      if (role.items.at(3) != "connected") view.items.emplace_back("no link");
    } else {
      view.type = node < dataNodeCount_ ? "primary" : "sentinel";
      view.items = detailsOf(connection, node < dataNodeCount_, keys);
    }
  }
  return seen;
}

}  // namespace locklab
