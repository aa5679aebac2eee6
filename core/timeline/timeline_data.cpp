#include "timeline/timeline_data.hpp"

#include <algorithm>

namespace locklab {
namespace {

bool isOpen(const std::vector<TimelineData::Span>& spans) {
  return !spans.empty() && spans.back().to == TimelineData::stillOpen;
}

void closeLast(std::vector<TimelineData::Span>& spans, double at) {
  if (isOpen(spans)) spans.back().to = std::max(at, spans.back().from);
}

}  // namespace

TimelineData::TimelineData(std::shared_ptr<const Run> shown, std::vector<double> positions,
                           double length, std::size_t eventCount)
    : run(std::move(shown)),
      lanes(run->settings.workers),
      counts{{.reading = run->settings.workload->read(run->settings, {})}},
      end(length),
      positions_(std::move(positions)) {
  catchUp(eventCount);
}

double TimelineData::positionOf(const Event& event) const {
  if (!isStepped()) return fractionalMillis(event.at);
  return event.step < std::ssize(positions_) ? positions_[event.step] : event.step;
}

void TimelineData::catchUp(std::size_t eventCount) {
  eventCount = std::min(eventCount, run->events.size());
  auto violations = run->violationsIn(laidOut_, run->events.size());
  for (; laidOut_ < eventCount; ++laidOut_) {
    const Event& event = run->events[laidOut_];
    const double at = positionOf(event);
    end = std::max(end, at);
    followOwners(event, at);
    if (event.worker != WorkerId::nobody) addToLane(event, at);
    if (event.kind == EventKind::fault)
      faults.push_back({at, static_cast<std::uint32_t>(laidOut_)});
    followOverlap(event, at);
    followGauge(event, at);
    if (event.kind == EventKind::clockAdvanced)
      ticks.push_back({at, static_cast<std::uint32_t>(laidOut_)});

    for (; !violations.empty() && violations.front().event == laidOut_;
         violations = violations.subspan(1)) {
      const auto number = static_cast<std::uint32_t>(violations.data() - run->violations.data());
      flags.at(indexOf(violations.front().invariant)).push_back({at, number});
      if (event.worker == WorkerId::nobody || event.kind == EventKind::entered) continue;
      if (auto& dots = lanes[indexOf(event.worker)].dots; !dots.empty())
        dots.back().sign = Sign::breaks;
    }
  }
}

void TimelineData::followOwners(const Event& event, double at) {
  // What a winner wrote over is its own from now on.
  std::vector<std::pair<ServerId, std::string>> keys;
  const bool wins = event.kind == EventKind::entered || event.kind == EventKind::won;
  for (const auto* holds : {&judgeState_.rewrites, &judgeState_.attempts}) {
    for (const JudgeState::Hold& hold : *holds) {
      if (wins && hold.worker == event.worker) keys.emplace_back(hold.server, hold.key);
    }
  }
  if (event.isAboutKey()) keys.emplace_back(event.keyServer(), event.key().name);
  judgeState_.apply(event);
  for (const auto& key : keys) followOwner(event, at, key);
}

void TimelineData::addToLane(const Event& event, double at) {
  Lane& lane = lanes[indexOf(event.worker)];
  const auto addDot = [&](Sign sign) {
    lane.dots.push_back({at, static_cast<std::uint32_t>(laidOut_), sign});
  };
  const Exchange* sent = event.kind == EventKind::command ? event.exchange() : nullptr;
  const bool unheard = sent != nullptr && (sent->replyLost || sent->reply.failed() ||
                                           (sent->oneOfSeveral && !sent->reply.ok()));
  // Such a lock does not sleep after a failed attempt, which would mark that.
  const bool inVain = sent != nullptr && run->settings.lock->traits.waitsForSignal &&
                      event.phase == Phase::acquire && sent->reply.isNil() &&
                      sent->command.is("SET");
  if (event.isAction()) addDot(unheard || inVain ? Sign::failed : Sign::done);
  if (sent != nullptr && event.phase == Phase::acquire && run->settings.lock->traits.fences)
    lane.fence = sent->reply.number();
  switch (event.kind) {
    case EventKind::slept:
    case EventKind::gaveUp:
    case EventKind::refused:
      if (!lane.dots.empty() &&
          (event.phase == Phase::acquire || event.kind == EventKind::refused)) {
        lane.dots.back().sign = Sign::failed;
      }
      break;
    case EventKind::entered:
      closeLast(lane.inside, at);
      lane.inside.push_back({at, stillOpen, event.worker});
      break;
    case EventKind::left:
      closeLast(lane.inside, at);
      break;
    case EventKind::stalled:
      closeLast(lane.stalls, at);
      lane.stalls.push_back({at, stillOpen, event.worker});
      break;
    case EventKind::crashed:
      addDot(Sign::crash);
      closeLast(lane.inside, at);
      [[fallthrough]];
    case EventKind::resumed:
      closeLast(lane.stalls, at);
      break;
    case EventKind::failed:
      addDot(Sign::error);
      break;
    default:
      break;
  }
}

void TimelineData::followOwner(const Event& event, double at,
                               const std::pair<ServerId, std::string>& key) {
  const WorkerId owner = judgeState_.ownerOf(key.second, key.first);
  auto held = held_.find(key);
  if (held != held_.end() && owners[held->second.track].back().worker != owner) {
    std::vector<Span>& track = owners[held->second.track];
    track.back().endedBy = event.kind;
    // Live learns of an expiry only from a later command, but knows when the lease was to end.
    const auto deadline =
        event.kind == EventKind::keyExpired && !isStepped() ? held->second.deadline : std::nullopt;
    closeLast(track, deadline ? std::min(at, fractionalMillis(*deadline + Millis{1})) : at);
    held_.erase(std::exchange(held, held_.end()));
  }
  if (owner == WorkerId::nobody) return;
  if (held == held_.end()) {
    const bool byServer = run->scene.conditions.layout.lockServers > 1;
    const std::size_t track = byServer ? std::max<std::size_t>(indexOf(key.first), 1) - 1
                                       : std::ranges::find_if_not(owners, isOpen) - owners.begin();
    if (track >= mostTracks || (track < owners.size() && isOpen(owners[track]))) return;
    owners.resize(std::max(owners.size(), track + 1));
    owners[track].push_back({.from = at,
                             .worker = owner,
                             .event = static_cast<std::uint32_t>(laidOut_),
                             .fence = lanes[indexOf(owner)].fence});
    held = held_.emplace(key, Held{track}).first;
  }
  if (const auto ttl = event.isAboutKey() ? event.key().ttl : std::nullopt)
    held->second.deadline = event.at + *ttl;
}

void TimelineData::followOverlap(const Event& event, double at) {
  const auto& inside = judgeState_.inside;
  const auto firstUnder = [&](const JudgeState::Holder& hold) {
    return std::ranges::find(inside, hold.lock, &JudgeState::Holder::lock)->worker;
  };
  const auto isCrowded = [&](const JudgeState::Holder& hold) {
    return std::ranges::count(inside, hold.lock, &JudgeState::Holder::lock) > run->settings.permits;
  };
  if (event.kind == EventKind::entered) {
    if (!isCrowded(inside.back())) return;
    const WorkerId first = firstUnder(inside.back());
    if (!isOpen(overlaps)) overlaps.push_back({at, stillOpen, first, first});
    overlaps.back().worker = std::min({overlaps.back().worker, first, event.worker});
    overlaps.back().lastWorker = std::max({overlaps.back().lastWorker, first, event.worker});
  } else if ((event.kind == EventKind::left || event.kind == EventKind::crashed) &&
             isOpen(overlaps) && std::ranges::none_of(inside, isCrowded)) {
    closeLast(overlaps, at);
  }
}

void TimelineData::followGauge(const Event& event, double at) {
  if (event.kind != EventKind::noted) return;
  // A write that changes nothing is just what there is to see.
  const bool written = event.fact()->repeatsCommand;
  factCounts_.apply(event);
  const Reading reading = run->settings.workload->read(run->settings, factCounts_);
  if (reading.value > peak.value) peak = reading;
  if (at == 0 && counts.size() == 1 && event.worker == WorkerId::nobody) {
    counts.back().reading = reading;
  } else if (written || reading != counts.back().reading) {
    counts.push_back({at, event.at, reading});
  }
}

}  // namespace locklab
