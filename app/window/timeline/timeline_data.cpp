#include "timeline/timeline_data.hpp"

#include <algorithm>

namespace locklab::ui {
namespace {

bool isOpen(const std::vector<TimelineData::Span>& spans) {
  return !spans.empty() && spans.back().to == TimelineData::stillOpen;
}

void closeLast(std::vector<TimelineData::Span>& spans, double at) {
  if (isOpen(spans)) spans.back().to = std::max(at, spans.back().from);
}

}  // namespace

TimelineData::TimelineData(std::shared_ptr<const Run> shown, std::vector<double> positions,
                           double length)
    : run(std::move(shown)),
      lanes(run->settings.workers),
      counts{{}},
      end(length),
      positions_(std::move(positions)) {
  catchUp();
}

double TimelineData::positionOf(const Event& event) const {
  if (!isStepped()) return fractionalMillis(event.at);
  return event.step < std::ssize(positions_) ? positions_[event.step] : event.step;
}

void TimelineData::catchUp() {
  auto violations = run->violationsIn(laidOut_, run->events.size());
  for (; laidOut_ < run->events.size(); ++laidOut_) {
    const Event& event = run->events[laidOut_];
    const double at = positionOf(event);
    end = std::max(end, at);
    ledger_.apply(event);
    if (event.worker != WorkerId::nobody) addToLane(event, at);
    if (event.key) followOwner(event, at);
    followOverlap(at);
    if (event.kind == EventKind::clockAdvanced)
      ticks.push_back({at, static_cast<std::uint32_t>(laidOut_)});
    if (event.kind == EventKind::acknowledged) {
      counts.push_back({at, static_cast<std::int32_t>(ledger_.counter),
                        static_cast<std::int32_t>(ledger_.acknowledged)});
    }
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

void TimelineData::addToLane(const Event& event, double at) {
  Lane& lane = lanes[indexOf(event.worker)];
  const auto addDot = [&](Sign sign) {
    lane.dots.push_back({at, static_cast<std::uint32_t>(laidOut_), sign});
  };
  if (event.isAction()) addDot(Sign::done);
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

void TimelineData::followOwner(const Event& event, double at) {
  const WorkerId owner = ledger_.owners.empty() ? WorkerId::nobody : ledger_.owners.front().worker;
  if (isOpen(owners) && owners.back().worker != owner) {
    owners.back().expired = event.kind == EventKind::keyExpired;
    // Live learns of an expiry only from a later command, but knows when the lease was to end.
    const bool backdated = owners.back().expired && deadline_ && !isStepped();
    closeLast(owners, backdated ? std::min(at, fractionalMillis(*deadline_ + Millis{1})) : at);
    deadline_.reset();
  }
  if (owner == WorkerId::nobody) return;
  if (!isOpen(owners)) owners.push_back({at, stillOpen, owner});
  if (const auto ttl = event.key->ttl; ttl && event.key->name == ledger_.owners.front().key) {
    deadline_ = event.at + *ttl;
  }
}

void TimelineData::followOverlap(double at) {
  if (ledger_.inside.size() < 2) {
    closeLast(overlaps, at);
    return;
  }
  const WorkerId newest = ledger_.inside.back().worker;
  if (!isOpen(overlaps))
    overlaps.push_back(
        {at, stillOpen, ledger_.inside.front().worker, ledger_.inside.front().worker});
  overlaps.back().worker = std::min(overlaps.back().worker, newest);
  overlaps.back().lastWorker = std::max(overlaps.back().lastWorker, newest);
}

}  // namespace locklab::ui
