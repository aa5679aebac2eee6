#include "live/merger.hpp"

#include "base/errors.hpp"
#include "base/language.hpp"

namespace locklab {
namespace {

/// MONITOR shows a queued command only at its EXEC, and a rejected one never.
bool ranAtOnce(const Reply& reply) {
  constexpr std::array rejections{"NOPERM",
                                  "NOAUTH",
                                  "OOM",
                                  "MOVED",
                                  "ASK",
                                  "CROSSSLOT",
                                  "CLUSTERDOWN",
                                  "TRYAGAIN",
                                  "READONLY",
                                  "LOADING",
                                  "ERR unknown",
                                  "ERR wrong number of",
                                  "EXECABORT Transaction discarded because of:"};
  if (reply.kind == Reply::Kind::silence) return false;
  if (reply.kind == Reply::Kind::status) return reply.text != "QUEUED";
  return !reply.isError() || std::ranges::none_of(rejections, [&](const char* start) {
    return reply.text.starts_with(start);
  });
}

}  // namespace

Merger::Merger(const Settings& settings, const LiveServers& servers, const ServerProgram& program)
    : servers_(&servers),
      lanes_(settings.workers),
      wantsNotices_(settings.lock->traits.opaque && settings.workload->version.usesLock),
      waitsForSignal_(judgedIn(settings)[indexOf(InvariantId::noMissedWakeUp)]) {
  if (wantsNotices_ && servers.areBorrowed()) {
    giveUpOrder(translated(
        "this lock's replies do not tell, and the lab configures no server that is not its own"));
    return;
  }
  try {
    keys_ = std::make_unique<KeyTracker>(settings, program, servers.keyPrefix());
  } catch (const LabError& error) {
    giveUpOrder(error.what());
  }
}

void Merger::introduce(WorkerId worker, Channel channel, Connection& connection) {
  using Manner = Monitor::Manner;
  const bool notices = wantsNotices_ && channel != static_cast<Channel>(ServerId::store);
  const Manner noticing = waitsForSignal_ ? Manner::ownWithBlockingPops : Manner::ownWithNotices;
  const Manner own = notices ? noticing : Manner::own;
  const std::lock_guard lock(monitorsMutex_);
  auto& monitor = feeds_.at(indexOf(channel)).monitor;
  if (!monitor) {
    monitor = std::make_unique<Monitor>(servers_->adminEndpoint(channel), servers_->keyPrefix(),
                                        servers_->areBorrowed() ? Manner::guest : own);
  }
  monitor->introduce(worker, connection);
}

void Merger::readMonitors(void (Monitor::*reading)(std::deque<Observation>&)) {
  const std::lock_guard lock(monitorsMutex_);
  for (std::size_t channel = 0; channel < channelCount; ++channel) {
    Feed& feed = feeds_.at(channel);
    if (feed.monitor && !feed.monitor->refusal().empty())
      giveUpOrder(translated("the server refused MONITOR ({})", feed.monitor->refusal()));
    if (!feed.monitor || !ordered_) continue;
    try {
      std::invoke(reading, *feed.monitor, feed.observations);
    } catch (const LabError&) {
      if (!LiveServers::isOfGroup(static_cast<Channel>(channel))) throw;
      giveUpOrder(translated("a server changed its role by itself, and dropped its clients"));
    }
  }
}

void Merger::catchUpAndLeave(Channel dying) {
  readMonitors(&Monitor::collectAll);
  const std::lock_guard lock(monitorsMutex_);
  if (dying != Channel::none) feeds_.at(indexOf(dying)).monitor.reset();
}

void Merger::add(std::vector<Event> events, Instant now) {
  for (Event& event : events) {
    event.at = now;
    placed_.push_back({{std::move(event), now}});
  }
}

void Merger::doubtOwners(const std::string& why) {
  caveats_.doubted.set(indexOf(InvariantId::noMisDelete));
  doubtLeftovers();
  if (waitsForSignal_) caveats_.doubted.set(indexOf(InvariantId::noMissedWakeUp));
  if (!why.empty())
    caveats_.notes.push_back(translated("Who deleted whose lock cannot be established: {}.", why));
}

void Merger::giveUpOrder(const std::string& why) {
  if (std::exchange(ordered_, false)) doubtOwners(why);
  caveats_.whyNotReplayable =
      translated("the order in which the server ran its commands is not known");
  keys_.reset();
}

Caveats Merger::caveats() {
  if (keys_ && !keys_->doubt().empty()) doubtOwners(keys_->doubt());
  if (waitsForSignal_ && keys_ && keys_->doubtsWakeUps())
    caveats_.doubted.set(indexOf(InvariantId::noMissedWakeUp));
  if (keys_) caveats_.whyNotReplayable = keys_->whyNotReplayable();
  return caveats_;
}

std::vector<Event> Merger::collect() {
  readMonitors(&Monitor::collect);
  Instant certainBefore = Instant::max();
  for (Lane& lane : lanes_) {
    auto [entries, floor] = lane.journal.take();
    std::ranges::move(entries, std::back_inserter(lane.waiting));
    certainBefore = std::min(certainBefore, floor);
    placeWhatNeedsNoObservation(lane);
  }
  for (bool joined = true; joined;) {
    joined = false;
    for (std::size_t channel = 0; channel < channelCount; ++channel) {
      while (ordered_ && joinNext(static_cast<Channel>(channel))) joined = true;
    }
  }
  for (const Lane& lane : lanes_) {
    if (!lane.waiting.empty())
      certainBefore = std::min(certainBefore, lane.waiting.front().event.at);
  }

  const auto instant = [](const Placed& placed) { return placed.entry.event.at; };
  std::ranges::stable_sort(placed_, {}, instant);
  const auto end = std::ranges::lower_bound(placed_, certainBefore, {}, instant);
  std::vector<Event> events;
  for (auto& [entry, observation] : std::span(placed_.begin(), end)) {
    weighOverlap(entry);
    // `entered` follows soon, so this matters only where the key was another's until then.
    if (entry.event.kind == EventKind::won && entry.partOfCommand &&
        !(keys_ && keys_->hasRewritten(entry.event.worker)))
      continue;
    if (!keys_) {
      events.push_back(std::move(entry.event));
    } else if (observation) {
      keys_->appendCommand(entry.event, entry.until, *observation, events);
    } else {
      keys_->append(std::move(entry.event), events);
    }
  }
  placed_.erase(placed_.begin(), end);
  return events;
}

bool Merger::isBehind() const {
  return !placed_.empty() ||
         std::ranges::any_of(lanes_, [](const Lane& lane) { return !lane.waiting.empty(); });
}

bool Merger::awaitsObservation(const Entry& entry) const {
  return ordered_ && entry.event.isCommand() && entry.channel != Channel::none &&
         ranAtOnce(entry.event.exchange()->reply);
}

void Merger::placeWhatNeedsNoObservation(Lane& lane) {
  while (!lane.waiting.empty() && !awaitsObservation(lane.waiting.front())) place(lane, nullptr);
}

bool Merger::joinNext(Channel channel) {
  Feed& feed = feeds_.at(indexOf(channel));
  if (feed.observations.empty()) return false;
  Observation& observation = feed.observations.front();
  Lane& lane = lanes_[indexOf(observation.worker)];
  if (lane.waiting.empty()) return false;
  Event& command = lane.waiting.front().event;
  const Exchange& exchange = *command.exchange();
  if (lane.waiting.front().channel != channel) return false;

  std::ranges::move(observation.notices, std::back_inserter(lane.queued.notices));
  std::ranges::move(observation.commands, std::back_inserter(lane.queued.commands));
  if (exchange.command.is(observation.verb)) {
    command.at = feed.latest = std::max({command.at, lane.latest, feed.latest + Instant{1}});
    Observation whole = std::exchange(lane.queued, {});
    place(lane,
          holdsLocks(exchange.server) ? std::make_unique<Observation>(std::move(whole)) : nullptr);
    placeWhatNeedsNoObservation(lane);
  } else if (!exchange.command.is("EXEC")) {
    giveUpOrder(translated("MONITOR's account does not match the commands sent"));
  }
  feed.observations.pop_front();
  return true;
}

void Merger::place(Lane& lane, std::unique_ptr<Observation> observation) {
  Entry& entry = lane.waiting.front();
  if (entry.event.kind == EventKind::command) share(entry.event);
  if (!entry.partOfCommand) lane.latest = std::max(lane.latest, entry.event.at);
  entry.event.at = lane.latest;
  placed_.push_back({std::move(entry), std::move(observation)});
  lane.waiting.pop_front();
}

/// Retry loops and crowds repeat an exchange many times, and one copy serves them all.
void Merger::share(Event& command) {
  auto& exchange = std::get<std::shared_ptr<const Exchange>>(command.payload);
  const std::hash<std::string> hash;
  auto& known =
      recent_[(hash(exchange->command.wire()) ^ hash(exchange->reply.text)) % recent_.size()];
  if (known && *known == *exchange) exchange = known;
  known = exchange;
}

/// An entry while another's last write was under way may or may not have been an overlap.
void Merger::weighOverlap(const Entry& entry) {
  const Event& event = entry.event;
  if (event.kind != EventKind::left && event.kind != EventKind::entered) return;
  Instant& leftBy = lastLeftBy_[event.as<LockName>().text];
  if (event.kind == EventKind::left) {
    leftBy = std::max(leftBy, entry.until);
  } else if (event.at < leftBy) {
    caveats_.doubted.set(indexOf(InvariantId::mutualExclusion));
  }
}

}  // namespace locklab
