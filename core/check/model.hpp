#pragma once

#include "check/inert_steps.hpp"
#include "check/stops.hpp"
#include "check/tables.hpp"
#include "check/timing.hpp"

namespace locklab {

/// What it takes to play a move of the search in Step.
struct MoveDetail {
  TimerStep timers;
  std::vector<WorkerId>
      stalledAsleep;  ///< They are stalled before an advance that would wake them.
};

/// A move of the search. Most stalls and resumptions are not among them: an advance stalls whoever
/// it leaves behind, and a step resumes its worker. With zones it has no duration.
struct Successor {
  Move move;
  State state;
  InvariantSet broken;
  std::shared_ptr<const MoveDetail> detail;
};

/// What a search covers, beside its settings and its budget.
struct SearchScope {
  /// How often, without zones, the clock may stop at a moment at which nothing is seen to change.
  int extraStops = 0;
  int mostWorkers = INT32_MAX;  ///< The others never arrive.
  /// Time that passes with nobody held up is no move, so one state stands for all such moments.
  bool stretchesTime = false;
};

/// The states and moves of a check.
class Model {
 public:
  enum class Listing : std::uint8_t {
    brief,     ///< Of workers that are alike only one moves.
    whole,     ///< Every worker moves, and each successor has its detail.
    forProof,  ///< As `brief`, but each move is followed by the inert steps that it allows.
  };

  Model(SearchLab& lab, const Settings& settings, FaultBudget budget, Reductions reductions,
        SearchScope scope);

  State initial();
  /// Replaces `found` with the moves from a state. The state after `end` is meaningless.
  void successors(const State& state, std::vector<Successor>& found,
                  Listing listing = Listing::brief);
  /// The state after any move that Step allows, but for a timed stall. An advance has its duration.
  State after(const State& state, const Move& move);

  /// What is broken by a lock that nobody uses in this state.
  InvariantSet atRest(const State& state);
  /// Once a proof has listed the moves of all its states.
  bool inertStepsAreConfirmed() { return inertSteps_.areConfirmed(); }

  int seats() const { return seats_; }
  const Tables& tables() const { return tables_; }
  ZoneTable& zones() { return zones_; }
  std::size_t growthBytes() const { return std::max(tables_.growthBytes(), zones_.growthBytes()); }
  bool usesZones() const { return reductions_.usesZones(); }

 private:
  /// A state in the middle of a move. Its seats' timers, and the world's, are counted in `timers`.
  struct Draft {
    State state;
    TimerSources timers;
    std::uint16_t firstWorldTimer = 0;
    InvariantSet broken;
    bool needsProbe = false;
    std::optional<Delay> delay;
    std::uint32_t stalledAsleep = 0;
  };

  // model.cpp
  Draft draftOf(const State& state) const;
  static void take(Draft& draft, std::uint16_t& firstTimer, const TimerSources* sources);
  bool act(Draft& draft, int seat, WorkerAction action);
  bool actOnWorld(Draft& draft, const Move& move, TimerSet firing);
  void add(const Move& move, Draft draft);
  void addDeliveries(const Draft& draft);
  void passOnSignals(Draft& draft);
  void addMovesOf(const Draft& draft, int seat);
  void addActionsOf(const Draft& draft, int seat, bool crashes);
  bool putsOffArrival(const State& state, int seat);
  void addArrivalsWithFaults(const Draft& draft, int seat);
  void addPauseEnds(const Draft& draft, int seat);
  const Tables::Enabled& enabledAt(const State& state, int seat) const;
  bool anyoneHoldsUpClock(const State& state) const;

  // clock_moves.cpp
  void addServerFaults(const Draft& draft);
  void addJumps(const Draft& draft, Move jump);
  void addClockMoves(const Draft& draft);
  void addExactAdvances(const Draft& draft);
  void addAdvances(const Draft& draft, Millis exactly);
  void addWakings(const Move& move, Draft draft, int firstSeat);
  Draft advanced(Draft draft, const Delay& delay, ZoneId zone, Move move);
  Stops stopsIn(const State& state);

  // seating.cpp
  Successor finish(const Move& move, Draft& draft);
  void takeInertSteps(State& state);
  bool rememberOthers(const State& state) const;
  void reseat(Draft& draft);
  void seatNewcomers(State& state, std::uint32_t named) const;
  bool sitsBefore(const Draft& draft, const State::Seat& one, const State::Seat& other,
                  bool byName) const;

  const Settings* settings_;
  FaultBudget budget_;
  Reductions reductions_;
  SearchScope scope_;
  int seats_;
  World firstWorld_;
  Tables tables_;
  InertSteps inertSteps_{tables_, seats_};
  ZoneTable zones_;
  StopFinder stopFinder_;
  absl::flat_hash_map<std::tuple<WorldId, WorkerStateId, int>, const Stops*> stops_;
  // While `successors` runs.
  std::vector<Successor>* found_ = nullptr;
  Listing listing_ = Listing::brief;
};

/// How many workers a check can take: more than there are seats only if they are all alike.
int mostCheckedWorkers(const Settings& settings);

}  // namespace locklab
