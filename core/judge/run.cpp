#include "judge/run.hpp"

#include <algorithm>

#include "base/errors.hpp"
#include "code/workload.hpp"

namespace locklab {

namespace {

bool isVacuous(const Run& run) {
  return !run.scene.totals.anyoneServed() && run.violations.empty();
}

}  // namespace

std::string_view nameOf(Status status) {
  constexpr std::array names{"holds", "violated", "unknown", "unjudged"};
  return names.at(static_cast<std::size_t>(status));
}

std::string_view nameOf(Verdict verdict) {
  constexpr std::array names{"holds", "violated", "inconclusive"};
  return names.at(static_cast<std::size_t>(verdict));
}

Statuses allUnknown(const Settings& settings) {
  Statuses statuses{};
  statuses.fill(Status::unjudged);
  for (const Invariant& rule : invariantsOf(settings))
    statuses.at(indexOf(rule.id)) = Status::unknown;
  return statuses;
}

Names remarksOn(const Settings& settings) {
  const Workload& workload = *settings.workload;
  if (!workload.version.usesLock) return {};
  Names remarks = settings.lock->likelyMistakes;
  if (settings.lock->traits.fences && !workload.family.countsUp)
    remarks.emplace_back(
        translated("Only the counter's store checks fence numbers, so here they protect nothing."));
  return remarks;
}

bool mayHold(const Settings& settings) {
  return !settings.workload->version.usesLock || settings.lock->likelyMistakes.empty();
}

Verdict verdictOf(const Statuses& statuses, InvariantSet allowed) {
  if ((violatedIn(statuses) & ~allowed).any()) return Verdict::violated;
  bool anyKnown = false;
  for (std::size_t index = 0; index < mostInvariants; ++index) {
    if (statuses.at(index) == Status::unknown && !allowed[index]) return Verdict::inconclusive;
    anyKnown =
        anyKnown || statuses.at(index) == Status::holds || statuses.at(index) == Status::violated;
  }
  return anyKnown ? Verdict::holds : Verdict::inconclusive;
}

InvariantSet violatedIn(const Statuses& statuses) {
  InvariantSet violated;
  for (std::size_t index = 0; index < mostInvariants; ++index) {
    violated[index] = statuses.at(index) == Status::violated;
  }
  return violated;
}

std::string redisErrorIn(const Event& event) {
  if (event.kind != EventKind::command || !event.exchange()->reply.isError()) return {};
  if (event.phase == Phase::work || event.exchange()->server == ServerId::store)
    return {};  // A workload that goes on after an error expects it.
  // These only say what to do next.
  for (const char* start : {"NOSCRIPT", "MOVED", "ASK"}) {
    if (event.exchange()->reply.text.starts_with(start)) return {};
  }
  return printable(translated("Redis answered {} with \"{}\".", event.exchange()->command.verb(),
                              event.exchange()->reply.text));
}

std::string firstFailedAttempt(const Run& run) {
  const auto turnsAway = [](const Event& event) {
    return event.kind == EventKind::slept || event.kind == EventKind::gaveUp;
  };
  const auto failed = std::ranges::find_if(run.events, turnsAway);
  if (failed == run.events.end()) return {};
  Names sent;
  for (const Event& event : std::ranges::subrange(run.events.begin(), failed)) {
    if (event.kind != EventKind::command || event.worker != failed->worker) continue;
    sent.push_back(shortened(event.exchange()->command.brief(), 60) + " → " +
                   shortened(printable(event.exchange()->reply.asText()), 60));
  }
  return translated(
      "The first attempt that failed was: {}. Compare the replies with each step's need.",
      joined(sent, "; "));
}

void Run::append(Event event) {
  if (events.size() == mostEvents) {
    throw LabError(translated("the run reached the limit of {} events", grouped(mostEvents)));
  }
  if (firstRedisError.empty() && !scene.conditions.anyFault) firstRedisError = redisErrorIn(event);
  scene.apply(event, events.size(), violations);
  events.push_back(std::move(event));
}

Scene Run::sceneAfter(std::size_t eventCount) const {
  if (eventCount == events.size()) return scene;
  Scene earlier(settings);
  std::vector<Violation> known;
  for (std::size_t index = 0; index < eventCount; ++index)
    earlier.apply(events[index], index, known);
  return earlier;
}

std::vector<Move> Run::schedule() const {
  std::vector<Move> plain;
  plain.reserve(moves.size());
  for (const PlayedMove& played : moves) plain.push_back(played.move);
  return plain;
}

std::span<const Violation> Run::violationsIn(std::size_t first, std::size_t end) const {
  return {std::ranges::lower_bound(violations, first, {}, &Violation::event),
          std::ranges::lower_bound(violations, end, {}, &Violation::event)};
}

const Violation* Run::firstViolationOf(InvariantId id) const {
  const auto found = std::ranges::find(violations, id, &Violation::invariant);
  return found == violations.end() ? nullptr : &*found;
}

Statuses Run::statuses() const {
  const bool conclusive =
      scene.over && caveats.failure.empty() && !isVacuous(*this) && mayHold(settings);
  Statuses result = allUnknown(settings);
  for (std::size_t index = 0; index < mostInvariants; ++index) {
    if (caveats.unjudged[index]) result.at(index) = Status::unjudged;
    if (result.at(index) == Status::unjudged) continue;
    const Status unbroken = conclusive && !caveats.doubted[index] ? Status::holds : Status::unknown;
    result.at(index) = scene.breaches.at(index) > 0 ? Status::violated : unbroken;
  }
  return result;
}

Names Run::notes() const {
  Names all = caveats.notes;
  std::ranges::move(remarksOn(settings), std::back_inserter(all));
  if (caveats.failure.empty()) all.push_back(firstRedisError);
  if (!caveats.failure.empty()) {
    all.push_back(translated("Cut short: {}.", caveats.failure));
  } else if (!scene.over) {
    all.emplace_back(translated("The run has not been played to its end."));
  } else if (isVacuous(*this)) {
    all.emplace_back(
        scene.totals.gaveUp > 0 || settings.workload->family.countsUp
            ? translated("No worker ever acquired the lock, so this run shows nothing to hold.")
            : translated("No worker did any work, so this run shows nothing to hold."));
    if (!settings.lock->isBuiltIn()) all.push_back(firstFailedAttempt(*this));
  }
  std::erase(all, "");
  return all;
}

}  // namespace locklab
