#include "step/real_servers.hpp"

#include "base/language.hpp"
#include "code/workload.hpp"
#include "redis/abridged_keys.hpp"

namespace locklab {

void RealServers::reset(const Settings& settings) {
  lab_->reset(settings);
  settings_ = settings;
  known_ = {};
}

KeyState RealServers::asOfNow(const Known::Key& key) const {
  KeyState state = key.state;
  if (state.ttl) state.ttl = std::max(key.deadline - clock(), Millis{});
  return state;
}

Keyspace RealServers::keysOn(ServerId server, std::string_view start,
                             const NameFilter& wanted) const {
  Keyspace found;
  const auto& keys = known_.at(indexOf(server)).keys;
  for (auto key = keys.lower_bound(start); key != keys.end() && key->first.starts_with(start);
       ++key) {
    if (wanted(key->first)) found.push_back(asOfNow(key->second));
  }
  return found;
}

Keyspace RealServers::keysOfLock(ServerId server, std::string_view lockName) const {
  const Known& known = known_.at(indexOf(server));
  Keyspace found;
  for (const std::string_view lock : {lockName, std::string_view{}}) {
    const auto names = known.namesByLock.find(lock);
    if (names == known.namesByLock.end()) continue;
    for (const std::string& name : names->second) found.push_back(asOfNow(known.keys.at(name)));
  }
  std::ranges::sort(found, {}, &KeyState::name);
  return found;
}

bool RealServers::Known::isCheapToRead() const {
  constexpr std::size_t fewKeys = 8;
  constexpr std::size_t fewBytes = 4096;
  if (keys.size() > fewKeys) return false;
  std::size_t bytes = 0;
  for (const auto& [name, key] : keys) {
    for (const std::string& item : key.state.items) bytes += sizeof(std::string) + item.size();
  }
  return bytes <= fewBytes;
}

Servers::Sent RealServers::send(WorkerId worker, const Exchange& exchange) {
  Sent sent{lab_->ask(worker, exchange)};
  readAfterCommand(exchange.server, sent.edits);
  if (exchange.server == ServerId::lock && conditions().replicates())
    readAfterCommand(ServerId::replica, sent.edits);
  return sent;
}

void RealServers::readAfterCommand(ServerId server, ServerEdits& edits) {
  Known& known = known_.at(indexOf(server));
  read(server, known.notices ? std::optional(known.notices->take()) : std::nullopt, edits);
  if (!known.notices && !known.isCheapToRead() && !conditions()[server].down)
    known.notices = std::make_unique<KeyNotices>(lab_->server(server).adminEndpoint());
}

ServerEdits RealServers::applyFault(const Move& fault) {
  for (Known& known : known_) known.notices.reset();
  lab_->applyFault(fault);
  return readAll();
}

ServerEdits RealServers::passTime(Millis time) {
  if (clock() + time > 2 * longestTtl)
    throw LabError(translated("the lab clock reached its limit of 40 years"));
  lab_->setTime(clock() + time);
  ServerEdits edits;
  for (const ServerId server : conditions().layout.servers()) {
    // Redis expires a key when it is touched.
    Names due;
    for (const auto& [deadline, name] : known_.at(indexOf(server)).deadlines) {
      if (deadline >= clock()) break;
      due.push_back(name);
    }
    std::ranges::sort(due);
    if (!due.empty()) read(server, due, edits);
  }
  return edits;
}

void RealServers::repair() {
  if (!conditions().anyFault) return;
  lab_->repair();
  readAll();
}

ServerEdits RealServers::readAll() {
  ServerEdits edits;
  for (const ServerId server : conditions().layout.servers()) read(server, std::nullopt, edits);
  return edits;
}

Keyspace RealServers::fetch(ServerId server, const std::optional<Names>& names) {
  Connection& admin = lab_->server(server).admin();
  // The store's keys are only shown. Verdicts depend on every member of the others.
  if (server == ServerId::store) return readAbridgedKeys(admin, names);
  return names ? readKeys(admin, *names) : readKeyspace(admin);
}

void RealServers::read(ServerId server, const std::optional<Names>& names, ServerEdits& edits) {
  // What a stopped server has lost shows when it starts, but a dead primary never starts as it was.
  const bool down = conditions()[server].down;
  if (down && server != ServerId::replica) return;
  const Keyspace found = down ? Keyspace{} : fetch(server, names);
  if (server != ServerId::store) lab_->settle();
  Names asked = names.value_or(Names{});
  if (!names) {
    for (const auto& [name, key] : known_.at(indexOf(server)).keys) asked.push_back(name);
  }
  for (const std::string& name : asked) {
    if (findKey(found, name) == nullptr) update(server, name, nullptr, edits);
  }
  for (const KeyState& key : found) update(server, key.name, &key, edits);
}

void RealServers::update(ServerId server, const std::string& name, const KeyState* found,
                         ServerEdits& edits) {
  Known& known = known_.at(indexOf(server));
  const auto old = known.keys.find(name);
  ServerEdit change{server};
  if (found != nullptr) change.edit.after = *found;
  if (old != known.keys.end()) {
    change.edit.before = asOfNow(old->second);
    change.expired = old->second.deadline < clock();
  }
  if (change.edit.before == change.edit.after) return;
  if (old != known.keys.end()) {
    known.deadlines.erase({old->second.deadline, name});
    known.keys.erase(old);
  }
  if (found != nullptr)
    known.keys[name] = {*found, found->ttl ? clock() + *found->ttl : Millis::max()};
  if (found != nullptr && found->ttl) known.deadlines.emplace(clock() + *found->ttl, name);
  if (holdsLocks(server) && mayBeLockKey(settings_, name, {})) {
    std::set<std::string>& ofLock = known.namesByLock[std::string(lockOfIdIn(settings_, name))];
    if (found != nullptr) {
      ofLock.insert(name);
    } else {
      ofLock.erase(name);
    }
  }
  edits.push_back(std::move(change));
}

}  // namespace locklab
