#pragma once

#include <optional>

#include "code/workload.hpp"
#include "lab/aof_log.hpp"
#include "redis/server.hpp"

namespace locklab {

/// The servers that the lab starts for a run, and the faults that it can do to them.
/// After a LabError it is of no more use.
class ServerPool {
 public:
  enum class Clocks : std::uint8_t { lab, wall };

  ServerPool(ServerProgram program, Clocks clocks)
      : program_(std::move(program)), clocks_(clocks) {}

  /// Empty and healthy servers at time 0. Of a managed layout it has only the store.
  void reset(const Settings& settings);
  /// The same for the lock's server and the store alone.
  void warmUp() { prepare({}); }

  Server& operator[](ServerId server) { return *nodeOf(server).server; }
  /// Which process is that server now. A failover changes it.
  std::size_t placeOf(ServerId server) const { return places_.at(indexOf(server)); }
  const Server& at(std::size_t place) const { return *nodes_.at(place).server; }
  const Conditions& conditions() const { return conditions_; }

  /// Moves the lab clocks, if it has them.
  void setTime(Millis now);
  Millis now() const { return now_; }
  /// One lab clock alone, until the next `setTime`.
  void setClockOf(ServerId server, Millis time);
  /// The conditions must allow it.
  void applyFault(const Move& fault);
  /// After a command: on lab clocks a linked replica catches up, and the length of each file is
  /// noted.
  void settle();
  /// The faults that would put the servers back to work, in order.
  std::vector<Move> repairs() const;

 private:
  struct Node {
    std::unique_ptr<LabClock> clock;
    std::unique_ptr<Server> server;
    std::string configuration;
    std::string tuning;
    AofLog aof;
  };

  Node& nodeOf(ServerId server) { return nodes_.at(placeOf(server)); }
  ServerPlan planFor(ServerId server, const Layout& layout) const;
  void prepare(const Layout& layout);
  void tune(ServerId server);
  void start(ServerId server, bool losingLastSecond);
  void noteFiles();

  ServerProgram program_;
  Clocks clocks_;
  std::string password_ = randomHex(32);
  std::array<Node, serverCount> nodes_;
  std::array<std::size_t, serverCount> places_{0, 1, 2, 3, 4, 5, 6};
  Conditions conditions_;
  Eviction eviction_ = Eviction::noeviction;
  LockTraits traits_;
  Millis now_{};
};

/// Gives workers the commands that this lock needs beyond the usual ones.
Command rightsFor(const LockTraits& traits, bool scriptsDenied = false);

}  // namespace locklab
