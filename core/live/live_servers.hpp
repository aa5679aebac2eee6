#pragma once

#include <mutex>
#include <set>

#include "engine/redis_errors.hpp"
#include "lab/group.hpp"
#include "lab/server_pool.hpp"
#include "live/gate.hpp"

namespace locklab {

/// One distinct server process.
enum class Channel : std::uint8_t { none = 255 };
constexpr std::size_t channelCount = serverCount + groupSize;
constexpr std::size_t indexOf(Channel channel) {
  return static_cast<std::size_t>(channel);
}

/// Where a Live run takes place: servers of the lab's own, or one that belongs to someone else.
/// On the latter the run keeps to keys under a prefix of its own, and removes them.
///
/// Workers may call the const methods from inside the gate. The rest is for the run's own thread.
class LiveServers {
 public:
  /// Throws InputError for settings that these servers cannot have.
  LiveServers(const Settings& settings, const ServerProgram& program,
              std::optional<Endpoint> borrowed);

  bool areBorrowed() const { return borrowed_.has_value(); }
  const std::string& keyPrefix() const { return keyPrefix_; }
  const Conditions& conditions() const { return conditions_; }
  /// On someone's own server no error is of the lab's making.
  ServerTrouble troubleOf(ServerId server) const {
    return borrowed_ ? ServerTrouble{} : ServerTrouble::of(conditions_, server);
  }
  Gate& gate() const { return gate_; }
  /// Null unless Sentinels or a Cluster stand for server 1.
  const Group* group() const { return group_.get(); }

  /// Not for a server that a group stands for.
  Channel channelOf(ServerId server) const;
  static Channel channelOfNode(std::size_t node) {
    return static_cast<Channel>(serverCount + node);
  }
  static bool isOfGroup(Channel channel) { return indexOf(channel) >= serverCount; }
  const Endpoint& adminEndpoint(Channel channel) const;
  const Endpoint& workerEndpoint(Channel channel) const;
  /// Rises when a channel's process is replaced, which ends its connections.
  int generationOf(Channel channel) const { return generations_.at(indexOf(channel)); }
  /// Call before sending a command, so that its keys are known even if the reply is lost.
  void noteKeysOf(const Exchange& exchange) const;

  /// Why a fault cannot strike now, or empty if it can.
  std::string objectionTo(const Move& fault) const;
  /// The process that a fault will kill, if any.
  Channel victimOf(const Move& fault) const;
  struct Harm {
    std::vector<Event> events;  ///< The fault, and the lock keys that it cost.
    bool uncertain = false;     ///< The replicas differ, so which keys live on cannot be told.
    bool revives = false;       ///< An older key has come back, or may.
  };
  /// With the gate closed.
  Harm applyFault(const Move& fault);
  /// Call often: it keeps the record of what was written when, and tells what has changed in a
  /// group.
  std::vector<Event> look();
  /// The faults that put the servers back to work; then wait for a group to settle.
  std::vector<Move> repairs() const { return borrowed_ ? std::vector<Move>{} : pool_.repairs(); }
  void awaitPrimary() const;

  /// Removes the lock servers' keys that have a TTL, as waiting would. Returns the others.
  Names runOutTimers();
  /// Removes every key of the run.
  void clear();
  /// The same on someone's own server, which it must be called for however the run ends. It never
  /// throws, but names the keys that are left.
  std::string removeOwnKeys();

 private:
  /// A lock key's value as DUMP gives it, and when it is due to expire.
  struct Print {
    std::string dump;
    Millis deadline = Millis::max();
  };
  using Prints = std::map<std::string, Print>;

  const Server& serverOf(Channel channel) const;
  std::vector<Channel> lockPrimaries() const;
  Prints lockKeysOn(Channel channel) const;
  std::vector<Prints> strikeGroup(const Move& fault);
  std::string firstLockKey() const;
  Millis now() const { return wholeMillis(std::chrono::steady_clock::now() - started_); }

  const Settings* settings_;
  std::optional<Endpoint> borrowed_;
  ServerPool pool_;
  std::unique_ptr<Group> group_;
  Conditions conditions_;
  std::string keyPrefix_;
  std::array<int, channelCount> generations_{};
  std::map<ServerId, Prints> atRisk_;  ///< As they were when their server was last struck.
  std::chrono::steady_clock::time_point started_ = std::chrono::steady_clock::now();
  Millis nextSurvey_{};
  std::vector<KeyState> lastSurvey_;
  mutable Gate gate_;
  mutable std::mutex keysMutex_;
  mutable std::set<std::string, std::less<>> keys_;
};

/// Those that a Cluster routes it by.
std::vector<std::string_view> keysOf(const Command& command);

/// Why a fault has no place in a Live run at all, or empty if it has.
std::string objectionInLive(const Move& fault, bool borrowed);

}  // namespace locklab
