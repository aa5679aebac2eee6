#include "redis/keyspace.hpp"

#include <algorithm>
#include <map>

namespace locklab {
namespace {

// The flag lets it run on a server that a lock has filled to its memory limit.
constexpr std::string_view keyspaceScript = R"(#!lua flags=no-writes
local readers = {
  string = function(key) return {redis.call('GET', key)} end,
  hash = function(key) return redis.call('HGETALL', key) end,
  list = function(key) return redis.call('LRANGE', key, 0, -1) end,
  zset = function(key) return redis.call('ZRANGE', key, 0, -1, 'WITHSCORES') end,
  set = function(key) local all = redis.call('SMEMBERS', key) table.sort(all) return all end}
if redis.call('DBSIZE') > 10000 then return redis.error_reply('more than 10,000 keys') end
local keys = {}
for _, key in ipairs(redis.call('SCAN', 0, 'COUNT', 100000)[2]) do
  local kind = redis.call('TYPE', key).ok
  if readers[kind] then
    keys[#keys + 1] = {key, kind, redis.call('PTTL', key), readers[kind](key)}
  end
end
return keys)";

}  // namespace

const KeyState* findKey(const Keyspace& keys, std::string_view name) {
  const auto found = std::ranges::find(keys, name, &KeyState::name);
  return found == keys.end() ? nullptr : &*found;
}

Keyspace readKeyspace(Connection& admin) {
  Keyspace keys;
  for (Reply& entry : admin.require(Command("EVAL", keyspaceScript, 0)).items) {
    KeyState key{std::move(entry.items[0].text), std::move(entry.items[1].text)};
    if (const Millis ttl{entry.items[2].number()}; ttl.count() >= 0 && ttl <= longestTtl)
      key.ttl = ttl;
    for (Reply& item : entry.items[3].items) key.items.push_back(std::move(item.text));
    keys.push_back(std::move(key));
  }
  std::ranges::sort(keys, {}, &KeyState::name);
  return keys;
}

void appendRestoration(const Keyspace& keys, std::vector<Command>& commands) {
  const std::map<std::string_view, std::string> writers{
      {"string", "SET"}, {"hash", "HSET"}, {"list", "RPUSH"}, {"set", "SADD"}, {"zset", "ZADD"}};
  for (const KeyState& key : keys) {
    Names words{writers.at(key.type), key.name};
    words.insert(words.end(), key.items.begin(), key.items.end());
    for (std::size_t member = 2; key.type == "zset" && member < words.size(); member += 2) {
      std::swap(words[member], words[member + 1]);
    }
    commands.push_back(Command::fromWords(words));
    if (key.ttl) commands.emplace_back("PEXPIRE", key.name, *key.ttl);
  }
}

}  // namespace locklab
