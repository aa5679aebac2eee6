#include "check/search.hpp"

#include "check/breadth_first.hpp"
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

/// Two searches. The loose one lets workers retry at any moment, and so allows more than can happen
/// in far fewer states: it proves that invariants hold. The exact one has the real settings, and is
/// needed only where a way that the loose one found cannot be followed in them.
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
    loose_ = std::make_unique<BreadthFirst>(*looseModel_, looseModel_->initial(), true);
  }

  void run() {
    constexpr int batch = 32;
    while (open_.any()) {
      BreadthFirst& search = isLooseNext() ? *loose_ : exact_;
      lab_->guard.report(result_->states, search.growthBytes());
      const InvariantSet known = search.broken();
      for (int state = 0; state < batch && !search.isExhausted() && search.broken() == known;
           ++state)
        search.exploreOne();
      result_->states = exact_.states() + (loose_ ? loose_->states() - 1 : 0);
      follow(search, search.broken() & ~known & open_);
      if (search.isExhausted()) conclude(search);
    }
  }

 private:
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
        result_->failure = "it found no times for a schedule with several clock jumps";
    }
  }

  void conclude(const BreadthFirst& search) {
    const InvariantSet proven = open_ & ~search.broken();
    if (proven.any())
      result_->coversAnyRetry = &search != &exact_ && looseModel_->tables().anyPausedFreely();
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
};

}  // namespace

SearchResult search(SearchLab& lab, SearchTask task) {
  task.wanted &= judgedIn(task.settings);
  Reductions& reductions = task.reductions;
  reductions.symmetry = reductions.symmetry && !task.settings.lock->traits.namesWorkers;
  reductions.freeRetries = reductions.freeRetries && reductions.summaries &&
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
