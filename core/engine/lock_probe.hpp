#pragma once

#include "code/worker.hpp"
#include "oracle/oracle.hpp"

namespace locklab {

/// What a lock has on its servers, or might have.
struct LockKeys {
  struct OnServer {
    ServerId id = ServerId::lock;
    Keyspace keys;
    Millis clock{};  ///< Since the lab's epoch.
  };

  std::string lockName;  ///< Without the run's key prefix.
  std::vector<OnServer> servers;
  Millis workerClock{};

  OnServer& on(ServerId server) { return *std::ranges::find(servers, server, &OnServer::id); }
  bool empty() const {
    return std::ranges::all_of(servers, [](const OnServer& server) { return server.keys.empty(); });
  }
  /// Of the keys alone.
  std::string fingerprint() const;
};

enum class Admission : std::uint8_t {
  admitted,
  refused,
  error,  ///< The lock's commands make no sense of these keys.
};

/// Answers "could a fresh worker acquire, if the servers were healthy and held these keys?" That
/// needs no knowledge of how a lock names or fills its keys.
class LockProbe {
 public:
  LockProbe() = default;
  LockProbe(const LockProbe&) = delete;
  LockProbe& operator=(const LockProbe&) = delete;
  virtual ~LockProbe() = default;

  /// Leaves `state` as the attempt does.
  virtual Admission attempt(LockKeys& state) = 0;
  virtual void wait(LockKeys& state, Millis time) = 0;

  Admission admissionAfter(LockKeys state, Millis time) {
    if (time > Millis{}) wait(state, time);
    return attempt(state);
  }
};

constexpr std::string_view freshToken = "fresh";

/// Runs the lock's own acquire against a real server.
class OracleProbe : public LockProbe {
 public:
  OracleProbe(const Settings& settings, Oracle& oracle, std::string keyPrefix = {},
              std::string_view token = freshToken)
      : settings_(&settings),
        oracle_(&oracle),
        identity_{.token = std::string(token), .keyPrefix = std::move(keyPrefix)} {}

  Admission attempt(LockKeys& state) override;
  void wait(LockKeys& state, Millis time) override;

 private:
  const Settings* settings_;
  Oracle* oracle_;
  WorkerIdentity identity_;
};

/// The waits after which a fresh worker's luck may change, in order, from 0 to the far future:
/// around the end of each TTL, and around each time that the keys spell.
std::vector<Millis> momentsOf(const LockKeys& state, Millis lease);

}  // namespace locklab
