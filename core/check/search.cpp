#include "check/search.hpp"

#include "base/language.hpp"
#include "check/breadth_first.hpp"
#include "check/proof.hpp"
#include "check/story_order.hpp"
#include "code/lock.hpp"

namespace locklab {
namespace {

Reductions withRealRetries(Reductions reductions) {
  reductions.freeRetries = false;
  return reductions;
}

/// Whether a loser's attempts leave more behind each time, as a count does. Retries without end
/// would then have states without end.
bool failuresPileUp(SearchLab& lab, const Settings& settings) {
  if (settings.lock->isBuiltIn() || !settings.workload->version.usesLock) return false;
  LockKeys keys{std::string(lockKeyName), {{ServerId::lock}}};
  lab.probe.attempt(keys);
  OracleProbe loser(settings, lab.oracle, {}, "loser");
  loser.attempt(keys);
  const std::string once = keys.fingerprint();
  return loser.attempt(keys) != Admission::admitted && keys.fingerprint() != once;
}

/// Whether a Proof would leave out enough to be worth a search of its own. It finds a worker's
/// tokens by their marks, and compares servers by their numbers.
bool gainsFromProof(const SearchTask& task) {
  const Reductions& reductions = task.reductions;
  return (reductions.inertSteps || reductions.mergedZones) && reductions.symmetry &&
         reductions.usesZones() && reductions.sharedEffects && task.budget.lateRequests == 0 &&
         !task.settings.lock->traits.waitsForSignal && layoutOf(task.settings).lockServers > 1;
}

/// Two searches. The loose one lets workers retry at any moment, and so allows more than can happen
/// in far fewer states: it proves that invariants hold. The exact one has the real settings, and is
/// needed only where a way that the loose one found cannot be followed in them. Where it
/// pays, a Proof goes before both, and leaves them only what it has in doubt.
class Searches {
 public:
  Searches(SearchLab& lab, const SearchTask& task, SearchResult& result)
      : lab_(&lab),
        result_(&result),
        onWay_(task.onWay),
        open_(task.wanted),
        exactModel_(lab, task.settings, task.budget, withRealRetries(task.reductions), task.scope),
        start_(afterPrefix(exactModel_, task.prefix)),
        exact_(exactModel_, start_, task.reductions.dominance) {
    if (!task.prefix.empty() || !task.reductions.dominance) return;
    looseModel_ =
        std::make_unique<Model>(lab, task.settings, task.budget, task.reductions,
                                SearchScope{task.scope.extraStops, task.scope.mostWorkers, true});
    const State looseStart = looseModel_->initial();
    loose_ = std::make_unique<BreadthFirst>(*looseModel_, looseStart, true);
    // With no stall, what holds may do so by just how the timers stand to each other.
    if (gainsFromProof(task))
      proof_ = std::make_unique<Proof>(*looseModel_, looseStart,
                                       task.reductions.mergedZones && task.budget.stalls > 0);
  }

  void run() {
    while (open_.any()) {
      if (isProofNext()) {
        continueProof();
      } else {
        continueSearch(isLooseNext() ? *loose_ : exact_);
      }
      result_->states = exact_.states() + (loose_ ? loose_->states() - 1 : 0) + proofStates_;
    }
  }

 private:
  static constexpr int batch = 32;

  void continueSearch(BreadthFirst& search) {
    lab_->guard.report(result_->states, search.growthBytes());
    const InvariantSet known = search.broken();
    for (int state = 0; state < batch && !search.isExhausted() && search.broken() == known; ++state)
      search.exploreOne();
    follow(search, search.broken() & ~known & open_);
    if (search.isExhausted()) conclude(search.broken(), &search != &exact_);
  }

  void continueProof() {
    lab_->guard.report(result_->states, proof_->growthBytes());
    for (int state = 0; state < batch && !proof_->isExhausted(); ++state) proof_->exploreOne();
    proofStates_ = proof_->states();
    if (proof_->isExhausted()) conclude(proof_->inDoubt(), true);
    if (proof_->isExhausted()) proof_.reset();
  }

  /// The others get a share too, so that a proof which never ends hides no counterexample. While it
  /// doubts something, which they will have to look for in any case, their share is larger.
  bool isProofNext() const {
    if (!proof_ || (open_ & ~proof_->inDoubt() & ~loose_->broken()).none()) return false;
    const std::size_t others = loose_->states() + exact_.states();
    return proofStates_ < ((open_ & proof_->inDoubt()).any() ? 1 : 32) * others;
  }

  static State afterPrefix(Model& model, const std::vector<Move>& prefix) {
    State state = model.initial();
    for (const Move& move : prefix) state = model.after(state, move);
    return state;
  }

  /// Retries without end may yet leave something new behind each time, and then only the exact
  /// search ends. So once the loose one has had a good start, they take turns.
  bool isLooseNext() const {
    constexpr std::size_t headStart = 1'000'000;
    if (!loose_ || loose_->isExhausted() || (open_ & ~loose_->broken()).none()) return false;
    return !looseModel_->tables().anyPausedFreely() ||
           loose_->effort() < headStart + 10 * exact_.effort();
  }

  void follow(BreadthFirst& search, InvariantSet broken) {
    for (std::size_t invariant = 0; invariant < mostInvariants; ++invariant) {
      if (!broken[invariant]) continue;
      auto& way = result_->ways.at(invariant) =
          inStoryOrder(exactModel_, start_, search.wayTo(invariant), invariant);
      if (way && onWay_) onWay_(invariant, *way);
      if (way || &search == &exact_) open_.reset(invariant);
      if (!way && &search == &exact_)
        result_->failure = translated("it found no times for a schedule with several clock jumps");
    }
  }

  void conclude(InvariantSet broken, bool isLoose) {
    const InvariantSet proven = open_ & ~broken;
    if (proven.any()) result_->coversAnyRetry = isLoose && looseModel_->tables().anyPausedFreely();
    result_->holding |= proven;
    open_ &= ~proven;
  }

  SearchLab* lab_;
  SearchResult* result_;
  decltype(SearchTask::onWay) onWay_;
  InvariantSet open_;
  Model exactModel_;
  State start_;
  BreadthFirst exact_;
  std::unique_ptr<Model> looseModel_;
  std::unique_ptr<BreadthFirst> loose_;
  std::unique_ptr<Proof> proof_;  ///< Until it is finished.
  std::size_t proofStates_ = 0;
};

}  // namespace

SearchResult search(SearchLab& lab, SearchTask task) {
  task.wanted &= judgedIn(task.settings);
  Reductions& reductions = task.reductions;
  reductions.symmetry = reductions.symmetry && !task.settings.lock->traits.namesWorkers;
  reductions.freeRetries = reductions.freeRetries && reductions.summaries &&
                           !task.settings.lock->traits.waitsForSignal &&
                           attemptsOf(task.settings) > 1 && !failuresPileUp(lab, task.settings);
  for (;;) {
    SearchResult result{.reductions = reductions};
    try {
      Searches(lab, task, result).run();
    } catch (const Reconsider& again) {
      reductions.*again.unsound = false;
      continue;
    } catch (const LabError& error) {
      result.failure = error.what();
    } catch (const std::bad_alloc& error) {
      result.failure = causeOf(error);
    }
    return result;
  }
}

}  // namespace locklab
