#include "base/errors.hpp"
#include "base/language.hpp"
#include "lab/replication.hpp"
#include "live/live_servers.hpp"

namespace locklab {

// What LiveServers does to its servers, and how it finds out which lock keys that cost.

std::string objectionInLive(const Move& fault, bool borrowed) {
  if (fault.kind == MoveKind::jump)
    return translated("a clock jumps in Step and Check only, as Live runs on the wall clock");
  const bool onTheWay = fault.target() == Target::connection;
  return borrowed && fault.isServerFault() && !onTheWay
             ? translated("the lab does no harm to a server that is not its own")
             : "";
}

std::string LiveServers::objectionTo(const Move& fault) const {
  const std::string objection = objectionInLive(fault, areBorrowed());
  return objection.empty() ? conditions_.objectionTo(fault) : objection;
}

std::string LiveServers::firstLockKey() const {
  return keyPrefix_ + std::string(lockKeyName);
}

void LiveServers::awaitPrimary() const {
  if (group_) group_->primaryOf(firstLockKey());
}

Channel LiveServers::victimOf(const Move& fault) const {
  if (!traitsOf(fault.kind).killsServer) return Channel::none;
  return group_ ? channelOfNode(group_->primaryOf(firstLockKey())) : channelOf(fault.server);
}

LiveServers::Prints LiveServers::lockKeysOn(Channel channel) const {
  Prints prints;
  if (!settings_->workload->version.usesLock) return prints;
  Connection connection(adminEndpoint(channel));
  if (settings_->topology == Topology::cluster) connection.require(Command("READONLY"));
  for (const Reply& key : connection.require(Command("KEYS", "*")).items) {
    if (!mayBeLockKey(*settings_, key.text, keyPrefix_)) continue;
    const Reply dump = connection.require(Command("DUMP", key.text));
    const Millis ttl{connection.require(Command("PTTL", key.text)).number()};
    if (dump.ok() && ttl.count() >= -1)
      prints[key.text] = {dump.text, ttl.count() < 0 ? Millis::max() : now() + ttl};
  }
  return prints;
}

/// Returns the lock keys of each server that may be the primary next.
std::vector<LiveServers::Prints> LiveServers::strikeGroup(const Move& fault) {
  const std::string key = firstLockKey();
  if (fault.kind == MoveKind::migrateSlot) group_->beginMigration(key);
  if (fault.kind == MoveKind::finishMigration) group_->finishMigration(key);
  if (fault.target() != Target::replica) return {};
  const std::size_t primary = group_->primaryOf(key);
  Connection connection = group_->connect(primary);
  if (fault.kind == MoveKind::cutReplica) shutOutReplicas(connection);
  if (fault.kind == MoveKind::mendReplica) admitReplicas(connection);
  if (fault.kind != MoveKind::failOver) return {};
  const std::vector<std::size_t> replicas = group_->replicasOf(primary);
  group_->kill(primary);
  std::vector<Prints> heirs;
  heirs.reserve(replicas.size());
  for (const std::size_t replica : replicas) heirs.push_back(lockKeysOn(channelOfNode(replica)));
  return heirs;
}

LiveServers::Harm LiveServers::applyFault(const Move& fault) {
  const Channel victim = victimOf(fault);
  Prints& before = atRisk_[fault.server];
  if ((victim != Channel::none || fault.kind == MoveKind::fill) &&
      !conditions_[fault.server].down) {
    before = lockKeysOn(victim != Channel::none ? victim : channelOf(fault.server));
  }
  if (victim != Channel::none) ++generations_.at(indexOf(victim));
  conditions_.apply(fault);
  if (!borrowed_) pool_.applyFault(fault);
  std::vector<Prints> heirs = group_ ? strikeGroup(fault) : std::vector<Prints>{};
  // What a stopped server has lost shows when it starts.
  const bool mayChangeKeys =
      victim != Channel::none || fault.kind == MoveKind::fill || fault.kind == MoveKind::start;
  if (!group_ && mayChangeKeys && !conditions_[fault.server].down)
    heirs = {lockKeysOn(channelOf(fault.server))};

  Harm harm{{Event::of(fault)}};
  nextSurvey_ = {};
  if (heirs.empty()) return harm;
  for (const Prints& heir : heirs) {
    harm.revives =
        harm.revives || std::ranges::any_of(heir, [&](const auto& key) {
          return !before.contains(key.first) || before.at(key.first).dump != key.second.dump;
        });
  }
  for (const auto& held : std::exchange(before, {})) {
    const std::string& name = held.first;
    const Print& print = held.second;
    const auto keepers = std::ranges::count_if(heirs, [&](const Prints& heir) {
      return heir.contains(name) && heir.at(name).dump == print.dump;
    });
    if (keepers == std::ssize(heirs)) continue;
    harm.uncertain = harm.uncertain || keepers > 0;
    Event& loss = harm.events.emplace_back();
    loss.kind = print.deadline > now() ? EventKind::keyLost : EventKind::keyExpired;
    loss.payload = KeyChange{fault.server, std::make_shared<KeyState>(KeyState{name})};
  }
  return harm;
}

std::vector<Event> LiveServers::look() {
  constexpr Millis surveyEvery{100};
  std::vector<Event> news;
  if (borrowed_) return news;
  pool_.setTime(now());
  pool_.settle();
  if (!group_ || now() < nextSurvey_) return news;
  nextSurvey_ = now() + surveyEvery;
  std::vector<KeyState> survey;
  try {
    std::unique_lock lock(keysMutex_);
    const Names keys(keys_.begin(), keys_.end());
    lock.unlock();
    survey = group_->survey(keys);
  } catch (const LabError&) {
    return news;  // A Sentinel has just dropped that server's clients.
  }
  lastSurvey_.resize(survey.size());
  for (int node = 0; KeyState & view : survey) {
    if (view != lastSurvey_[node]) {
      news.push_back({EventKind::nodeSeen, Node{node, std::make_shared<KeyState>(view)}});
    }
    lastSurvey_[node++] = std::move(view);
  }
  return news;
}

}  // namespace locklab
