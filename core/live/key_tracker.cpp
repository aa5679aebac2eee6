#include "live/key_tracker.hpp"

#include "base/language.hpp"
#include "live/live_program.hpp"

#include <algorithm>

#include "base/files.hpp"

namespace locklab {
namespace {

bool anyHoldTaken(const std::vector<Event>& events) {
  return std::ranges::count(events, EventKind::holdTaken, &Event::kind) > 0;
}

}  // namespace

KeyTracker::KeyTracker(const Settings& settings, const ServerProgram& program,
                       std::string keyPrefix)
    : settings_(&settings),
      keyPrefix_(std::move(keyPrefix)),
      known_(layoutOf(settings)),
      workers_(settings.workers) {
  if (settings.lock->traits.opaque && settings.workload->version.usesLock) {
    lab_ = std::make_unique<Lab>(program);
    lab_->reset(settingsForAsking(settings));
    oracle_ = std::make_unique<Oracle>(*lab_, settings, Oracle::Role::guest);
    probe_ = std::make_unique<OracleProbe>(settings, *oracle_, keyPrefix_);
  } else {
    probe_ = std::make_unique<PresenceProbe>();
  }
  if (!canBeProbed(settings)) {
    probe_ = std::make_unique<PresenceProbe>();
    doubt_ = translated("without ptrace the lab cannot try a program's lock by itself");
  }
  watch_ = std::make_unique<LockWatch>(settings, *probe_, keyPrefix_);
  // A program may be waiting for nothing but its turn on the processor.
  if (judgedIn(settings)[indexOf(InvariantId::noMissedWakeUp)] && !settings.lock->program)
    wakeUps_.emplace(settings.workers);
}

void KeyTracker::appendCommand(const Event& command, Instant until, const Observation& observation,
                               std::vector<Event>& events) {
  const TimeSpan when{command.at, std::max(until, command.at)};
  known_.lookAt(when);
  const KeyFilter follows = [&](std::string_view key) {
    return mayBeLockKey(*settings_, key, keyPrefix_);
  };
  const Effects effects = oracle_ ? effectsByReplay(command, observation, known_, follows, *oracle_)
                                  : effectsByReply(command, observation, known_, follows);
  if (doubt_.empty()) doubt_ = effects.doubt;
  if (oracle_) {
    noteWhatRepliesDependOn(command, observation);
    if (oracle_->bytes() > 4 * mebibyte) oracle_->forget();
  }
  const ServerId server = command.exchange()->server;
  for (const std::string& name : effects.expired) {
    append({.kind = EventKind::keyExpired,
            .payload = KeyChange{server, std::make_shared<KeyState>(
                                             known_.find(server, name).value_or(KeyState{name}))},
            .at = command.at},
           events);
  }
  events.push_back(command);
  followWakeUps(events);
  if (!effects.written.empty()) appendEffects(command, when, effects, events);
  if (command.kind == EventKind::ranLate && doubt_.empty()) {
    known_.lookAt(when);
    add(watch_->probeAtRest(use_, {}, known_, judgeState_), command.at, events);
  }
}

/// For the last of the events.
void KeyTracker::followWakeUps(std::vector<Event>& events) {
  if (!wakeUps_ || !doubt_.empty()) return;
  const auto isFree = [&](const std::string& lock) { return watch_->isFree(lock, known_); };
  if (auto missed = wakeUps_->see(events.back(), isFree)) {
    missed->at = events.back().at;
    events.push_back(*std::move(missed));
  }
}

void KeyTracker::noteWhatRepliesDependOn(const Event& command, const Observation& observation) {
  // Its watched key may be gone with no notice yet.
  anyExpired_ = anyExpired_ || (command.exchange()->command.is("EXEC") &&
                                command.exchange()->reply.isNil() && known_.anyMayHaveExpired());
  watches_ = watches_ || command.exchange()->command.is("WATCH");
  for (const std::string& line : observation.commands) {
    const Names words = splitCommandLine(line);
    readsTime_ = readsTime_ || timeUseOf(words) != TimeUse::none;
    fieldsExpire_ = fieldsExpire_ || expiresFields(words.at(0));
  }
}

std::string KeyTracker::whyNotReplayable() const {
  if (readsTime_ || fieldsExpire_)
    return translated("the lock's replies depend on when each command arrived");
  // Redis aborts an EXEC by the time, before it has told anyone that the key is gone.
  if (watches_ && anyExpired_)
    return translated("a key expired in a run that uses WATCH, and it is not known just when");
  return doubt_;
}

ServerEdits KeyTracker::editsOf(const Effects& effects, ServerId server) const {
  ServerEdits edits;
  for (const auto& [name, after] : effects.written) {
    if (auto before = known_.find(server, name); before || after)
      edits.push_back({server, {std::move(before), after}});
  }
  return edits;
}

void KeyTracker::appendEffects(const Event& command, TimeSpan when, const Effects& effects,
                               std::vector<Event>& events) {
  const ServerId server = command.exchange()->server;
  known_.lookAt(when);
  const ServerEdits edits = editsOf(effects, server);
  known_.lookAt(when, KnownKeys::View::earliest);
  ServerEdits earlier = editsOf(effects, server);
  for (std::size_t index = 0; index < edits.size(); ++index) {
    const auto& [before, after] = edits[index].edit;
    auto& [earlierBefore, earlierAfter] = earlier[index].edit;
    if (before && after && before->ttl == after->ttl && earlierBefore && earlierAfter)
      earlierAfter->ttl = earlierBefore->ttl;
  }
  known_.lookAt(when);
  for (const ServerEdit& change : edits) known_.apply(server, change.edit);

  std::vector<Event> found = watch_->eventsOf(command, edits, known_, judgeState_);
  if (fieldsExpire_ && anyHoldTaken(found)) {
    doubt_ = translated("a field that a worker deleted may have expired already");
    std::erase_if(found, [](const Event& event) { return event.kind == EventKind::holdTaken; });
  }
  known_.lookAt(when, KnownKeys::View::earliest);
  if (oracle_ && doubt_.empty() && !anyHoldTaken(found) &&
      anyHoldTaken(watch_->eventsOf(command, earlier, known_, judgeState_)))
    doubt_ = translated("a lock was cut short at about the time at which it would have ended");
  add(std::move(found), command.at, events);
}

void KeyTracker::append(Event event, std::vector<Event>& events) {
  const Instant at = event.at;
  judgeState_.apply(event);
  known_.lookAt({at, at});
  anyExpired_ = anyExpired_ || event.kind == EventKind::keyExpired;
  if (event.removesKey()) known_.apply(event.keyServer(), {event.key(), std::nullopt});
  if (event.kind == EventKind::fault) known_.applyFault(event.as<Move>());
  if (event.kind == EventKind::began || event.kind == EventKind::released ||
      event.kind == EventKind::crashed) {
    use_.apply(event, workers_[indexOf(event.worker)]);
    workers_[indexOf(event.worker)].apply(event);
  }
  std::vector<Event> found;
  if (event.kind == EventKind::released) {
    found = watch_->probeAtRest(use_, event.as<LockName>().text, known_, judgeState_);
  } else if (event.kind == EventKind::finished || event.kind == EventKind::crashed) {
    found = watch_->probeAfterEnd(event.worker, known_, judgeState_);
  }
  events.push_back(std::move(event));
  followWakeUps(events);
  if (fieldsExpire_ && !found.empty())
    doubt_ = translated("a field that seems left behind may have expired");
  if (doubt_.empty()) add(std::move(found), at, events);
}

void KeyTracker::add(std::vector<Event> found, Instant at, std::vector<Event>& events) {
  for (Event& event : found) {
    event.at = at;
    judgeState_.apply(event);
    events.push_back(std::move(event));
    followWakeUps(events);
  }
}

std::vector<Event> KeyTracker::probeAfterTimers(bool renewed) {
  return watch_->probeAfterTimers(renewed, known_, judgeState_);
}

}  // namespace locklab
