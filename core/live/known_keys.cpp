#include "live/known_keys.hpp"

namespace locklab {

std::optional<Millis> KnownKeys::timeLeft(const Known& known, View view) const {
  if (!known.key.ttl) return std::nullopt;
  // Redis rounds its clock down to the millisecond.
  const Millis passed = view == View::latest
                            ? std::chrono::ceil<Millis>(when_.latest - known.written.earliest)
                            : std::chrono::floor<Millis>(when_.earliest - known.written.latest);
  return *known.key.ttl - std::max(passed, Millis{});
}

KeyState KnownKeys::seen(const Known& known) const {
  KeyState key = known.key;
  if (const auto left = timeLeft(known, view_)) key.ttl = std::max(*left, Millis{});
  return key;
}

std::optional<KeyState> KnownKeys::find(ServerId server, const std::string& name) const {
  const auto& keys = keys_.at(indexOf(server));
  const auto found = keys.find(name);
  return found == keys.end() ? std::nullopt : std::optional(seen(found->second));
}

bool KnownKeys::mayHaveExpired(ServerId server, const std::string& name) const {
  return timeLeft(keys_.at(indexOf(server)).at(name), View::latest).value_or(Millis::max()) <=
         Millis{};
}

bool KnownKeys::anyMayHaveExpired() const {
  return std::ranges::any_of(keys_.at(indexOf(ServerId::lock)), [&](const auto& key) {
    return mayHaveExpired(ServerId::lock, key.first);
  });
}

bool KnownKeys::mustHaveExpired(ServerId server, const std::string& name) const {
  return timeLeft(keys_.at(indexOf(server)).at(name), View::earliest).value_or(Millis{}) < Millis{};
}

void KnownKeys::apply(ServerId server, const KeyEdit& edit) {
  auto& keys = keys_.at(indexOf(server));
  if (!edit.after) {
    keys.erase(edit.name());
    return;
  }
  Known& known = keys[edit.name()];
  const bool keepsTtl = edit.before && edit.before->ttl == edit.after->ttl;
  const std::optional<Millis> given = known.key.ttl;
  known.key = *edit.after;
  if (keepsTtl) known.key.ttl = given;
  if (!keepsTtl) known.written = when_;
}

Keyspace KnownKeys::keysOn(ServerId server, std::string_view start,
                           const NameFilter& wanted) const {
  Keyspace found;
  const auto& keys = keys_.at(indexOf(server));
  for (auto entry = keys.lower_bound(start); entry != keys.end() && entry->first.starts_with(start);
       ++entry) {
    if (timeLeft(entry->second, view_).value_or(Millis{}) >= Millis{} && wanted(entry->first))
      found.push_back(seen(entry->second));
  }
  return found;
}

Admission PresenceProbe::attempt(LockKeys& state) {
  const auto free =
      std::ranges::count_if(state.servers, [](const auto& server) { return server.keys.empty(); });
  return 2 * free > std::ssize(state.servers) ? Admission::admitted : Admission::refused;
}

void PresenceProbe::wait(LockKeys& state, Millis time) {
  for (LockKeys::OnServer& server : state.servers) {
    std::erase_if(server.keys, [&](const KeyState& key) { return key.ttl && *key.ttl < time; });
    for (KeyState& key : server.keys)
      key.ttl = key.ttl ? std::optional(*key.ttl - time) : std::nullopt;
  }
}

}  // namespace locklab
