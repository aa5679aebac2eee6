#include "story/alignment.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <limits>
#include <map>

#include "code/lock.hpp"
#include "code/workload.hpp"
#include "story/narration.hpp"

namespace locklab {
namespace {

/// Moves line up if they come from the same line of the schedule, at the same time.
auto momentOfMove(const Run& run, std::size_t move) {
  constexpr int latest = std::numeric_limits<int>::max();
  const PlayedMove& played = run.moves[move];
  const int beat = played.beat < 0 ? latest - 1 : played.beat;
  if (played.move.kind == MoveKind::end) return std::pair(latest, Instant{});
  return std::pair(beat, run.events[played.eventsEnd - 1].at);
}

/// Something that befalls a worker, whichever commands its lock uses.
struct Fate {
  std::pair<int, const Fact*> what;
  int step = 0;
};

std::map<WorkerId, std::vector<Fate>> fatesOf(const Run& run, bool sameWorkload) {
  std::map<WorkerId, std::vector<Fate>> fates;
  for (std::size_t index = 0; index < run.events.size(); ++index) {
    const Event& event = run.events[index];
    for (const Violation& violation : run.violationsIn(index, index + 1)) {
      fates[event.worker].push_back(
          {{-1 - static_cast<int>(violation.invariant), nullptr}, event.step});
    }
    // Versions of a workload differ in whether they lock at all, so there only outcomes count.
    const bool ofLock = event.kind == EventKind::entered || event.kind == EventKind::gaveUp;
    if ((ofLock && sameWorkload) || event.kind == EventKind::refused ||
        (event.fact() != nullptr && event.fact()->endsRequest)) {
      fates[event.worker].push_back({{static_cast<int>(event.kind), event.fact()}, event.step});
    }
  }
  return fates;
}

/// What the move did, or what it broke.
std::string accountOf(const Run& run, std::size_t move) {
  const auto broken = run.violationsIn(run.eventsAfter(move), run.eventsAfter(move + 1));
  const bool toldByNarration = broken.empty() || broken[0].invariant == InvariantId::noMisDelete;
  std::string text = toldByNarration
                         ? narrate(run, move, run.sceneAfter(run.eventsAfter(move)).judgeState)
                         : explain(run.events, broken[0]).headline;
  if (run.moves[move].move.kind == MoveKind::end && broken.empty())
    text = run.settings.workload->family.countsUp ? "the lock is free at the end."
                                                  : "nothing is wrong at the end.";
  // A worker's name has no small letter in it.
  if (text.size() > 1 && text[1] >= 'a' && text[1] <= 'z')
    text.replace(0, 1, lowered(text.substr(0, 1)));
  return text;
}

}  // namespace

Alignment::Alignment(std::span<const Run> runs) : played_(runs.size(), {0}) {
  lineUp(runs);
  findParting(runs);
}

void Alignment::lineUp(std::span<const Run> runs) {
  for (;;) {
    std::vector<std::optional<std::pair<int, Instant>>> next(runs.size());
    std::optional<std::pair<int, Instant>> earliest;
    for (std::size_t run = 0; run < runs.size(); ++run) {
      if (played_[run].back() == runs[run].moves.size()) continue;
      next[run] = momentOfMove(runs[run], played_[run].back());
      if (!earliest || next[run] < earliest) earliest = next[run];
    }
    if (!earliest) return;
    for (std::size_t run = 0; run < runs.size(); ++run) {
      played_[run].push_back(played_[run].back() + (next[run] == earliest ? 1 : 0));
    }
  }
}

std::size_t Alignment::positionOf(std::size_t run, int step) const {
  return std::ranges::lower_bound(played_[run], static_cast<std::size_t>(step)) -
         played_[run].begin();
}

void Alignment::findParting(std::span<const Run> runs) {
  std::size_t position = length() + 1;
  WorkerId subject = WorkerId::nobody;
  const bool sameWorkload = std::ranges::all_of(runs, [&](const Run& run) {
    return run.settings.workload == runs.front().settings.workload;
  });
  std::size_t sharedFates = 0;
  auto firstFates = fatesOf(runs.front(), sameWorkload);
  for (std::size_t run = 1; run < runs.size(); ++run) {
    auto fates = fatesOf(runs[run], sameWorkload);
    for (int index = -1; index < runs[run].settings.workers; ++index) {
      const auto worker = static_cast<WorkerId>(index);
      const auto [first, other] =
          std::ranges::mismatch(firstFates[worker], fates[worker], {}, &Fate::what, &Fate::what);
      const std::size_t earlier = position;
      if (first != firstFates[worker].end())
        position = std::min(position, positionOf(0, first->step));
      if (other != fates[worker].end()) position = std::min(position, positionOf(run, other->step));
      if (position == earlier) continue;
      subject = worker;
      sharedFates = first - firstFates[worker].begin();
    }
  }
  if (position > length()) return;

  // Locks whose worker does the same thing there share a clause.
  std::vector<std::pair<std::string, Names>> clauses;
  for (std::size_t run = 0; run < runs.size(); ++run) {
    std::size_t move = movesAt(run, position);
    while (move > 0 && runs[run].moves[move - 1].move.worker != subject) --move;
    // Versions of a workload send different commands, so each tells of the outcome, wherever it is.
    if (const auto fates = fatesOf(runs[run], false)[subject];
        !sameWorkload && sharedFates < fates.size()) {
      move = fates[sharedFates].step;
    }
    const std::string account =
        move > 0 ? accountOf(runs[run], move - 1) : nameOf(subject) + " has not moved yet.";
    auto clause = std::ranges::find(clauses, account, &std::pair<std::string, Names>::first);
    if (clause == clauses.end()) clause = clauses.insert(clause, {account, {}});
    clause->second.push_back(codeNameOf(runs[run].settings));
  }
  Names sentences;
  for (const auto& [account, locks] : clauses) {
    sentences.push_back(fmt::format("With {}, {}", listed(locks), account));
  }
  parting_ = {position, joined(sentences, " ")};
}

std::string Alignment::account() const {
  return parting_ ? fmt::format("They first differ at step {}. {}", parting_->position,
                                parting_->sentence)
                  : "Every worker has the same outcome in each of these runs.";
}

}  // namespace locklab
