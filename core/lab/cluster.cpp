#include <fmt/format.h>

#include "base/language.hpp"
#include "lab/group.hpp"
#include "lab/replication.hpp"

namespace locklab {

namespace {

constexpr std::size_t primaryCount = groupSize / 2;
constexpr std::int64_t slotCount = 16'384;

std::size_t occurrences(const std::string& text, std::string_view word) {
  std::size_t count = 0;
  for (std::size_t at = 0; (at = text.find(word, at)) != std::string::npos; ++at) ++count;
  return count;
}

class Cluster : public Group {
 public:
  explicit Cluster(const ServerProgram& program) {
    dataNodeCount_ = groupSize;
    ServerPlan plan = replicatingPlan(password_);
    plan.configuration += fmt::format(
        "cluster-node-timeout {}\ncluster-replica-validity-factor "
        "0\ncluster-allow-replica-migration no\n",
        deadAfter.count());
    plan.onDisk = plan.inCluster = true;
    startNodes(program, std::vector(groupSize, plan));
    introduce();
    for (std::size_t node = primaryCount; node < groupSize; ++node) {
      server(node).admin().require(Command("CLUSTER", "REPLICATE", idOf(node - primaryCount)));
    }
    awaitEveryNode(translatable("the Cluster to form"), [](Connection& node) {
      const Reply role = node.require(Command("ROLE"));
      return (role.items.at(0) == "master" || role.items.at(3) == "connected") &&
             occurrences(node.require(Command("CLUSTER", "NODES")).text, "slave") == primaryCount &&
             isUp(node);
    });
  }

  void beginMigration(const std::string& key) override {
    const std::size_t from = primaryOf(key);
    const std::size_t to = target_ = (from + 1) % primaryCount;
    Connection source = connect(from);
    const std::string slot = source.require(Command("CLUSTER", "KEYSLOT", key)).text;
    connect(to).require(Command("CLUSTER", "SETSLOT", slot, "IMPORTING", idOf(from)));
    source.require(Command("CLUSTER", "SETSLOT", slot, "MIGRATING", idOf(to)));
    for (const Reply& each :
         source.require(Command("CLUSTER", "GETKEYSINSLOT", slot, 1'000'000)).items) {
      source.require(Command("MIGRATE", "127.0.0.1", server(to).port(), each.text, 0, 3000, "AUTH",
                             password_));
    }
  }

  void finishMigration(const std::string& key) override {
    const std::string slot = connect(target_).require(Command("CLUSTER", "KEYSLOT", key)).text;
    for (std::size_t turn = 0; turn < primaryCount; ++turn) {
      connect((target_ + turn) % primaryCount)
          .require(Command("CLUSTER", "SETSLOT", slot, "NODE", idOf(target_)));
    }
  }

 private:
  static bool isUp(Connection& node) {
    return node.require(Command("CLUSTER", "INFO")).text.find("cluster_state:ok") !=
           std::string::npos;
  }

  std::string idOf(std::size_t node) const {
    return connect(node).require(Command("CLUSTER", "MYID")).text;
  }

  void introduce() {
    for (std::size_t node = 0; node < groupSize; ++node) {
      Connection& admin = server(node).admin();
      const auto number = static_cast<std::int64_t>(node);
      constexpr auto parts = static_cast<std::int64_t>(primaryCount);
      admin.require(Command("CLUSTER", "SET-CONFIG-EPOCH", number + 1));
      if (node < primaryCount) {
        admin.require(Command("CLUSTER", "ADDSLOTSRANGE", slotCount * number / parts,
                              slotCount * (number + 1) / parts - 1));
      }
      for (std::size_t other = 0; other < node; ++other) {
        admin.require(
            Command("CLUSTER", "MEET", "127.0.0.1", server(other).port(), server(other).busPort()));
      }
    }
    awaitEveryNode(translatable("the Cluster's nodes to meet"), [](Connection& node) {
      return occurrences(node.require(Command("CLUSTER", "NODES")).text, "master ") == groupSize;
    });
  }

  void awaitEveryNode(std::string_view what, bool (*isReady)(Connection&)) {
    for (std::size_t node = 0; node < groupSize; ++node)
      awaitServers(what, [&] { return isReady(server(node).admin()); });
  }

  /// CLUSTER SLOTS lists ranges: the first slot, the last, and then the primary's host and port.
  std::optional<std::size_t> ownerOf(const Reply& ranges, std::int64_t slot) const {
    for (const Reply& range : ranges.items) {
      if (range.items.at(0).number() <= slot && slot <= range.items.at(1).number())
        return nodeAtPort(range.items.at(2).items.at(1).number());
    }
    return std::nullopt;
  }

  std::optional<std::size_t> findPrimaryOf(const std::string& key) const override {
    std::optional<std::size_t> owner;
    for (const std::size_t index : dataNodes()) {
      Connection node = connect(index);
      owner = ownerOf(node.require(Command("CLUSTER", "SLOTS")),
                      node.require(Command("CLUSTER", "KEYSLOT", key)).number());
      if (!owner || !(*this)[*owner].isUp() || !isUp(node)) return std::nullopt;
    }
    return owner;
  }

  Names detailsOf(Connection& node, bool /*holdsData*/, const Names& keys) const override {
    const Reply ranges = node.require(Command("CLUSTER", "SLOTS"));
    const auto self =
        nodeAtPort(node.require(Command("CONFIG", "GET", "port")).items.at(1).number());
    std::int64_t slots = 0;
    for (const Reply& range : ranges.items) {
      if (ownerOf(ranges, range.items.at(0).number()) == self)
        slots += range.items.at(1).number() - range.items.at(0).number() + 1;
    }
    // Traces store these in English; `nodeText` translates them.
    Names details{grouped(slots) + (slots == 1 ? " slot" : " slots")};
    for (const std::string& key : keys) {
      const std::int64_t slot = node.require(Command("CLUSTER", "KEYSLOT", key)).number();
      if (ownerOf(ranges, slot) == self) details.push_back(fmt::format("{}: slot {}", key, slot));
    }
    return details;
  }

  std::size_t target_ = 0;
};

}  // namespace

std::unique_ptr<Group> startCluster(const ServerProgram& program) {
  return std::make_unique<Cluster>(program);
}

}  // namespace locklab
