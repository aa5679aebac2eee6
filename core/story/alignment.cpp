#include "story/alignment.hpp"

#include <algorithm>
#include <cmath>
#include <limits>
#include <map>

#include "base/sentences.hpp"
#include "code/lock.hpp"
#include "code/workload.hpp"
#include "story/narration.hpp"
#include "story/wording.hpp"

namespace locklab {
namespace {

bool shareWorkload(std::span<const Run> runs) {
  return std::ranges::all_of(runs, [&](const Run& run) {
    return run.settings.workload == runs.front().settings.workload;
  });
}

/// Versions of a workload get through a schedule by different roads, and runs that are alike in
/// code and settings can differ only by having different schedules.
bool shareSchedule(std::span<const Run> runs) {
  const auto isTwin = [&](const Run& run) {
    return run.settings.lock->name == runs.front().settings.lock->name &&
           summaryOf(run.settings) == summaryOf(runs.front().settings);
  };
  return shareWorkload(runs) && !std::ranges::all_of(runs, isTwin);
}

using Moment = std::pair<Instant, int>;

/// Moves line up if they are of the same time, and from the same line of the schedule. Time comes
/// first, so that a moment stands at the same place on every timeline.
Moment momentOfMove(const Run& run, std::size_t move, bool byLine) {
  constexpr int latest = std::numeric_limits<int>::max();
  const PlayedMove& played = run.moves[move];
  const int beat = played.beat < 0 || !byLine ? latest - 1 : played.beat;
  if (played.move.kind == MoveKind::end) return {Instant::max(), latest};
  // The clock gets to a moment before anything happens in it, whichever line moved it.
  return {run.events[played.eventsEnd - 1].at, played.move.kind == MoveKind::advance ? -1 : beat};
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

/// Of a worker's fates in two versions of a workload, from where they are unlike. One version may
/// give it other work, with no request to answer, and that alone is no other outcome.
bool differInOutcome(std::span<const Fate> one, std::span<const Fate> other) {
  const auto breaks = [](const Fate& fate) { return fate.what.first < 0; };
  return (!one.empty() && !other.empty()) || std::ranges::any_of(one, breaks) ||
         std::ranges::any_of(other, breaks);
}

/// What the last of so many moves did, or what it broke.
std::string accountOf(const Run& run, std::size_t moves, WorkerId subject) {
  std::string unbroken = translated("nothing breaks there.");
  if (moves == 0)
    return subject == WorkerId::nobody ? unbroken
                                       : translated("{} has not moved yet.", nameOf(subject));
  const std::size_t move = moves - 1;
  const auto broken = run.violationsIn(run.eventsAfter(move), run.eventsAfter(move + 1));
  if (broken.empty() && subject == WorkerId::nobody) return unbroken;
  const bool toldByNarration = broken.empty() || broken[0].invariant == InvariantId::noMisDelete;
  std::string text = toldByNarration
                         ? narrate(run, move, run.sceneAfter(run.eventsAfter(move)).judgeState)
                         : explain(run.events, broken[0]).headline;
  // A worker's name has no small letter in it.
  if (text.size() > 1 && text[1] >= 'a' && text[1] <= 'z')
    text.replace(0, 1, lowered(text.substr(0, 1)));
  return text;
}

}  // namespace

Names codeNamesOf(std::span<const Run> runs) {
  Names names;
  for (const Run& run : runs) names.push_back(codeNameOf(run.settings));
  return names;
}

Alignment::Alignment(std::span<const Run> runs, const Names& names) : played_(runs.size(), {0}) {
  lineUp(runs);
  auto difference = firstDecisiveViolation(runs);
  if (!difference) difference = firstUnlikeFate(runs);
  if (!difference) return;
  parting_ = {difference->position, tell(*difference, runs, names)};
  Names own;
  for (std::size_t run = 0; run < runs.size(); ++run) {
    if (const std::size_t step = movesAt(run, difference->position); step != difference->position)
      own.push_back(translated("step {} of {}", step, names.at(run)));
  }
  ownSteps_ = joinedItems(own);
}

void Alignment::lineUp(std::span<const Run> runs) {
  const bool byLine = shareSchedule(runs);
  for (;;) {
    std::optional<Moment> earliest;
    for (std::size_t run = 0; run < runs.size(); ++run) {
      if (played_[run].back() == runs[run].moves.size()) continue;
      const Moment next = momentOfMove(runs[run], played_[run].back(), byLine);
      earliest = std::min(next, earliest.value_or(next));
    }
    if (!earliest) return;
    std::vector<std::size_t> left(runs.size());
    for (std::size_t run = 0; run < runs.size(); ++run) {
      for (std::size_t move = played_[run].back();
           move < runs[run].moves.size() && momentOfMove(runs[run], move, byLine) == *earliest;
           ++move)
        ++left[run];
    }
    playTogether(runs, left);
  }
}

// The run with the most moves leads. One with moves to spare waits until the leader's move is by
// the same worker, so that an extra command of one lock does not shift all that follows.
void Alignment::playTogether(std::span<const Run> runs, std::vector<std::size_t> left) {
  const auto leader = static_cast<std::size_t>(std::ranges::max_element(left) - left.begin());
  const auto mover = [&](std::size_t run) {
    return runs[run].moves[played_[run].back()].move.worker;
  };
  while (left[leader] > 0) {
    const std::size_t room = left[leader];
    const WorkerId leading = mover(leader);
    for (std::size_t run = 0; run < runs.size(); ++run) {
      const std::size_t moves =
          left[run] == room || (left[run] > 0 && mover(run) == leading) ? 1 : 0;
      left[run] -= moves;
      played_[run].push_back(played_[run].back() + moves);
    }
  }
}

std::size_t Alignment::positionOf(std::size_t run, int step) const {
  return std::ranges::lower_bound(played_[run], static_cast<std::size_t>(step)) -
         played_[run].begin();
}

// Locks may differ in harmless ways long before, as in who waits and who gives up.
std::optional<Alignment::Difference> Alignment::firstDecisiveViolation(
    std::span<const Run> runs) const {
  if (!shareWorkload(runs)) return std::nullopt;
  InvariantSet brokenInAll = InvariantSet().set();
  for (const Run& run : runs) brokenInAll &= violatedIn(run.statuses());
  std::optional<Difference> first;
  for (std::size_t run = 0; run < runs.size(); ++run) {
    for (const Violation& violation : runs[run].violations) {
      const Event& event = runs[run].events[violation.event];
      if (brokenInAll[indexOf(violation.invariant)] || event.worker == WorkerId::nobody) continue;
      const std::size_t position = positionOf(run, event.step);
      if (!first || position < first->position) first = {position, event.worker};
    }
  }
  return first;
}

std::optional<Alignment::Difference> Alignment::firstUnlikeFate(std::span<const Run> runs) const {
  const bool sameWorkload = shareWorkload(runs);
  Difference found{length() + 1};
  auto firstFates = fatesOf(runs.front(), sameWorkload);
  for (std::size_t run = 1; run < runs.size(); ++run) {
    auto fates = fatesOf(runs[run], sameWorkload);
    for (int index = -1; index < runs[run].settings.workers; ++index) {
      const auto worker = static_cast<WorkerId>(index);
      const auto [first, other] =
          std::ranges::mismatch(firstFates[worker], fates[worker], {}, &Fate::what, &Fate::what);
      if (!sameWorkload && !differInOutcome(std::span(first, firstFates[worker].end()),
                                            std::span(other, fates[worker].end())))
        continue;
      std::size_t position = found.position;
      if (first != firstFates[worker].end())
        position = std::min(position, positionOf(0, first->step));
      if (other != fates[worker].end()) position = std::min(position, positionOf(run, other->step));
      if (position < found.position)
        found = {position, worker, static_cast<std::size_t>(first - firstFates[worker].begin())};
    }
  }
  return found.position > length() ? std::nullopt : std::optional(found);
}

std::string Alignment::tell(const Difference& difference, std::span<const Run> runs,
                            const Names& names) const {
  const WorkerId subject = difference.subject;
  // Runs whose worker does the same thing there share a clause.
  std::vector<std::pair<std::string, Names>> clauses;
  for (std::size_t run = 0; run < runs.size(); ++run) {
    std::size_t move = movesAt(run, difference.position);
    while (subject != WorkerId::nobody && move > 0 &&
           runs[run].moves[move - 1].move.worker != subject)
      --move;
    // Versions of a workload send different commands, so each tells of the outcome, wherever it is.
    if (const auto fates = fatesOf(runs[run], false)[subject];
        !shareWorkload(runs) && difference.sharedFates < fates.size()) {
      move = fates[difference.sharedFates].step;
    }
    const std::string account = accountOf(runs[run], move, subject);
    auto clause = std::ranges::find(clauses, account, &std::pair<std::string, Names>::first);
    if (clause == clauses.end()) clause = clauses.insert(clause, {account, {}});
    clause->second.push_back(names.at(run));
  }
  Names sentences;
  for (const auto& [account, those] : clauses) {
    sentences.push_back(translated("With {}, {}", listed(those), account));
  }
  return joinedSentences(sentences);
}

std::string Alignment::account() const {
  if (!parting_) return translated("Every worker has the same outcome in each of these runs.");
  const std::size_t step = parting_->position;
  return joinedSentences({ownSteps_.empty()
                              ? translated("They first differ at step {}.", step)
                              : translated("They first differ at step {} ({}).", step, ownSteps_),
                          parting_->sentence});
}

}  // namespace locklab
