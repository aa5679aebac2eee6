#include "redis/keyspace.hpp"

#include <algorithm>
#include <map>

#include "redis/abridged_keys.hpp"

namespace locklab {
namespace {

// The flag lets it run on a server that a lock has filled to its memory limit.
constexpr std::string_view keyspaceScript = R"(#!lua flags=no-writes
local readers = {
  string = function(key) return {redis.call('GET', key)} end,
  hash = function(key) return redis.call('HGETALL', key) end,
  list = function(key) return redis.call('LRANGE', key, 0, -1) end,
  zset = function(key) return redis.call('ZRANGE', key, 0, -1, 'WITHSCORES') end,
  set = function(key) return redis.call('SMEMBERS', key) end}
local counters = {hash = 'HLEN', list = 'LLEN', zset = 'ZCARD', set = 'SCARD'}
local most = tonumber(table.remove(ARGV, 1))
local function read(kind, key)
  local count = most and counters[kind] and redis.call(counters[kind], key)
  if count and count > most then return {count .. ' members'} end
  return readers[kind](key)
end
if #ARGV == 0 and redis.call('DBSIZE') > 200000 then return redis.error_reply('more than 200,000 keys') end
local keys = {}
for _, key in ipairs(#ARGV > 0 and ARGV or redis.call('SCAN', 0, 'COUNT', 2000000)[2]) do
  local kind = redis.call('TYPE', key).ok
  if readers[kind] then
    keys[#keys + 1] = {key, kind, redis.call('PTTL', key), read(kind, key)}
  end
end
return keys)";

bool hasPairs(const KeyState& key) {
  return key.type == "hash" || key.type == "zset";
}

bool isCollection(const KeyState& key) {
  return hasPairs(key) || key.type == "list" || key.type == "set";
}

/// With no names, of every key.
Command queryFor(const Names& names, std::optional<int> mostMembers = {}) {
  Names words{"EVAL", std::string(keyspaceScript), "0",
              mostMembers ? std::to_string(*mostMembers) : "all"};
  words.insert(words.end(), names.begin(), names.end());
  return Command::fromWords(words);
}

}  // namespace

const KeyState* findKey(const Keyspace& keys, std::string_view name) {
  const auto found = std::ranges::lower_bound(keys, name, std::less(), &KeyState::name);
  return found == keys.end() || found->name != name ? nullptr : &*found;
}

Members membersOf(const KeyState& key) {
  if (!isCollection(key)) return {{"", joined(key.items, " ")}};
  Members members;
  const std::size_t width = hasPairs(key) ? 2 : 1;
  for (std::size_t at = 0; at + width <= key.items.size(); at += width)
    members.emplace_back(key.items[at], width == 2 ? key.items[at + 1] : "");
  return members;
}

void keepMembers(Keyspace& keys,
                 const std::function<bool(const std::string&, Members::value_type&)>& keep) {
  for (KeyState& key : keys) {
    Members members = membersOf(key);
    key.items.clear();
    for (auto& member : members) {
      if (!keep(key.name, member)) continue;
      if (isCollection(key)) key.items.push_back(member.first);
      if (!isCollection(key) || hasPairs(key)) key.items.push_back(member.second);
    }
  }
  std::erase_if(keys, [](const KeyState& key) { return key.items.empty(); });
}

bool hasTtl(const Keyspace& keys) {
  return std::ranges::any_of(keys, [](const KeyState& key) { return key.ttl.has_value(); });
}

std::vector<KeyEdit> editsBetween(const Keyspace& before, const Keyspace& after) {
  std::vector<KeyEdit> edits;
  for (const KeyState& key : before) {
    if (findKey(after, key.name) == nullptr) edits.push_back({key, std::nullopt});
  }
  for (const KeyState& key : after) {
    const KeyState* old = findKey(before, key.name);
    if (old == nullptr) {
      edits.push_back({std::nullopt, key});
    } else if (*old != key) {
      edits.push_back({*old, key});
    }
  }
  return edits;
}

std::size_t bytesOf(const Keyspace& keys) {
  std::size_t bytes = keys.capacity() * sizeof(KeyState);
  for (const KeyState& key : keys) {
    bytes += key.name.size() + (key.items.capacity() + 1) * sizeof(std::string);
    for (const std::string& item : key.items) bytes += item.size();
  }
  return bytes;
}

Command keyspaceQuery() {
  return queryFor({});
}

Keyspace readKeyspace(Connection& admin) {
  return keyspaceFrom(admin.require(keyspaceQuery()));
}

Keyspace readKeys(Connection& admin, const Names& names) {
  if (names.empty()) return {};
  return keyspaceFrom(admin.require(queryFor(names)));
}

Keyspace readAbridgedKeys(Connection& admin, const std::optional<Names>& names) {
  if (names && names->empty()) return {};
  return keyspaceFrom(admin.require(queryFor(names.value_or(Names{}), mostMembersShown)));
}

Keyspace keyspaceFrom(Reply reply) {
  Keyspace keys;
  for (Reply& entry : reply.items) {
    KeyState key{std::move(entry.items[0].text), std::move(entry.items[1].text)};
    if (const Millis ttl{entry.items[2].number()}; ttl.count() >= 0 && ttl <= longestTtl)
      key.ttl = ttl;
    for (Reply& item : entry.items[3].items) key.items.push_back(std::move(item.text));
    if (key.type == "set") std::ranges::sort(key.items);
    keys.push_back(std::move(key));
  }
  std::ranges::sort(keys, {}, &KeyState::name);
  return keys;
}

void appendRestoration(const Keyspace& keys, Millis longer, std::vector<Command>& commands) {
  const std::map<std::string_view, std::string> writers{
      {"string", "SET"}, {"hash", "HSET"}, {"list", "RPUSH"}, {"set", "SADD"}, {"zset", "ZADD"}};
  for (const KeyState& key : keys) {
    Names words{writers.at(key.type), key.name};
    words.insert(words.end(), key.items.begin(), key.items.end());
    for (std::size_t member = 2; key.type == "zset" && member < words.size(); member += 2) {
      std::swap(words[member], words[member + 1]);
    }
    commands.push_back(Command::fromWords(words));
    if (key.ttl) commands.emplace_back("PEXPIRE", key.name, *key.ttl + longer);
  }
}

}  // namespace locklab
