#pragma once

#include <functional>
#include <set>
#include <vector>

#include "model/move.hpp"
#include "model/settings.hpp"

namespace locklab {

/// Which servers a run has, and how they are set up.
struct Layout {
  int lockServers = 1;
  Topology topology = Topology::single;
  Persistence persistence = Persistence::none;

  /// Sentinels or the Cluster decide which process is server 1.
  bool isManaged() const { return topology == Topology::sentinel || topology == Topology::cluster; }
  std::vector<ServerId> servers() const;
  bool operator==(const Layout&) const = default;
};

/// What the faults so far have left of the servers and the network.
class Conditions {
 public:
  struct OfServer {
    bool down = false;
    bool scriptsDenied = false;
    bool hasSnapshot = false;
    Millis skew{};
    std::set<WorkerId> cutOff;
    bool operator==(const OfServer&) const = default;
  };

  explicit Conditions(Layout given = {}) : layout(given) {}

  /// Why a move on the servers cannot be made now, or empty if it can.
  std::string objectionTo(const Move& move) const;
  void apply(const Move& move);
  /// Clears what only tells how things came to be so, for a search that merges equal states.
  void forgetHistory(bool keepsSkews);

  const OfServer& operator[](ServerId server) const { return servers_.at(indexOf(server)); }
  bool reaches(WorkerId worker, ServerId server) const {
    return !(*this)[server].down && !(*this)[server].cutOff.contains(worker);
  }
  bool lockServersAreUp() const {
    return std::none_of(servers_.begin(), servers_.begin() + indexOf(ServerId::replica),
                        std::mem_fn(&OfServer::down));
  }
  /// The lab's own replica is there, and gets what server 1 writes.
  bool replicates() const {
    return layout.topology == Topology::replica && !replicaCut && !(*this)[ServerId::lock].down;
  }

  bool operator==(const Conditions&) const = default;

  Layout layout;
  bool replicaCut = false;
  bool migrating = false;
  int failovers = 0;
  bool anyFault = false;

 private:
  std::string objectionOfLayout(const Move& move) const;

  std::array<OfServer, serverCount> servers_;
};

}  // namespace locklab
