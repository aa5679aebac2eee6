#pragma once

#include <absl/container/node_hash_set.h>

#include "check/state.hpp"
#include "check/transitions.hpp"

namespace locklab {

/// Numbers the worlds and the worker states, and remembers what each move does to them, so that
/// nearly every move of the search is one look-up.
class Tables {
 public:
  struct ServerFacts {
    std::uint32_t number = 0;     ///< Servers with the same one give the same replies. From 1.
    std::uint32_t namedMask = 0;  ///< With those whom a restart or a failover could bring back.
  };
  struct WorldFacts {
    World world;
    int timerCount = 0;
    Millis nextExpiry = Millis::max();  ///< Only without zones.
    /// The same world with its named workers moved to the first seats, and its timers there.
    WorldId seated = 0;
    TimerSources seatedTimers;
    absl::InlinedVector<std::uint8_t, seatCount> named;
    std::uint32_t namedMask = 0;
    std::array<ServerFacts, serverCount> servers{};  ///< Only where effects are shared.
    std::vector<Move> faults;  ///< Those of the servers that are enabled and in the budget.
  };
  /// What the rules say of a worker, once it is resumed, while its host's mutex is free or held.
  struct Enabled {
    absl::InlinedVector<WorkerAction, 5> actions;
    bool holdsUpClock = false;
  };
  struct WorkerFacts {
    WorkerState state;
    int timerCount = 0;
    int host = 0;
    std::uint32_t others = 0;   ///< A bit for each seat whose token it remembers.
    std::uint64_t lockBit = 0;  ///< Of the lock that it is using.
    std::array<Enabled, 2> enabled;
    WorkerStateId crashesLike = 0;  ///< A crash reads nothing of a worker but its tasks' phases.
  };
  struct Effect {
    WorldId world = 0;
    WorkerStateId state = 0;
    std::uint16_t broken = 0;
    bool needsProbe = false;
    bool happened = true;
    bool isLocal = false;                       ///< See MoveResult.
    const TimerSources* worldTimers = nullptr;  ///< Null where they stay as they are.
    const TimerSources* workerTimers = nullptr;
  };

  Tables(SearchLab& lab, const Settings& settings, Reductions reductions);

  const WorldFacts& world(WorldId id) const { return *worlds_[id]; }
  const WorkerFacts& worker(WorkerStateId id) const { return *workers_[id]; }
  /// Its keys' timers come from `timers`.
  WorldId numberOf(World world, TimerSources& timers, bool justSeated = false);
  WorkerStateId numberOf(const WorkerState& state);

  Effect ofWorker(WorkerAction action, WorldId world, WorkerStateId state, int seat);
  Effect ofWorld(const Move& move, WorldId id, TimerSet firing);
  InvariantSet atRest(const State& state, int seats);
  InvariantSet whileWaiting(const State& state, int seats);
  InvariantSet atEnd(WorldId id, std::uint32_t lingering);
  /// Once these of its timers, counted from its first, have run out; it has not yet woken.
  Effect afterFiring(WorkerStateId id, TimerSet fired);
  bool wakesSilently(WorkerStateId id);
  WorkerStateId renamed(WorkerStateId id, const Renaming& renaming);

  WorkerGraph& graph() { return transitions_.graph(); }
  bool anyRemembersOthers() const { return anyRemembersOthers_; }
  /// Whether any move but a worker's own has brought its token to a server, or into a world.
  bool anyTokenSpread() const { return anyTokenSpread_; }
  /// Whether any worker has been in a retry pause with no timer.
  bool anyPausedFreely() const { return transitions_.anyPausedFreely(); }
  std::size_t movesWorkedOut() const {
    return ofWorkers_.size() + local_.size() + ofWorlds_.size();
  }
  std::size_t growthBytes() const {
    return 2 * ofWorkers_.capacity() * sizeof(*ofWorkers_.begin());
  }

 private:
  Enabled enabledIn(const WorkerState& state, bool mutexIsHeld);
  bool sharesEffects() const { return reductions_.sharedEffects && reductions_.usesZones(); }
  ServerFacts factsOf(const World& world, ServerId server);
  Effect workOut(WorkerAction action, WorldId worldId, WorkerStateId stateId, int seat);
  Effect effectOf(const MoveResult& result, World after, WorldId before, std::uint32_t mover = 0);
  const TimerSources* kept(const TimerSources& sources, int countBefore);

  Reductions reductions_;
  Transitions transitions_;
  std::vector<std::unique_ptr<WorldFacts>> worlds_;
  absl::flat_hash_map<std::string, WorldId> worldIds_;
  std::vector<std::unique_ptr<WorkerFacts>> workers_;
  std::map<WorkerState, WorkerStateId> workerIds_;
  std::map<std::string, std::uint64_t> lockBits_;
  absl::node_hash_set<TimerSources> timerLists_;
  absl::flat_hash_map<std::pair<std::uint64_t, std::uint32_t>, Effect> ofWorkers_;
  /// The same for the local ones, by a server's number in place of the world's.
  absl::flat_hash_map<std::pair<std::uint64_t, std::uint32_t>, Effect> local_;
  absl::flat_hash_map<std::string, ServerFacts> servers_;
  std::map<std::vector<Phase>, WorkerStateId> firstByPhases_;
  absl::flat_hash_map<std::tuple<WorldId, MoveKind, ServerId, Millis::rep, TimerSet>, Effect>
      ofWorlds_;
  absl::flat_hash_map<std::pair<WorldId, std::uint64_t>, InvariantSet> atRest_;
  absl::flat_hash_map<std::pair<WorldId, std::uint64_t>, InvariantSet> whileWaiting_;
  absl::flat_hash_map<std::pair<WorldId, std::uint32_t>, InvariantSet> atEnd_;
  absl::flat_hash_map<std::pair<WorkerStateId, TimerSet>, Effect> fired_;
  absl::flat_hash_map<WorkerStateId, bool> silent_;
  absl::flat_hash_map<std::pair<WorkerStateId, std::uint64_t>, WorkerStateId> renamed_;
  bool anyRemembersOthers_ = false;
  bool anyTokenSpread_ = false;
};

}  // namespace locklab
