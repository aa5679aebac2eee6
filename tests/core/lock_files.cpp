#include <fmt/format.h>

#include "core/generators.hpp"

namespace locklab::test {
namespace {

std::string send(const char* list, const std::string& command, const std::string& rest = "") {
  return fmt::format("[[{}]]\nsend = \"{}\"\n{}\n", list, command, rest);
}

std::string script(const char* list, const std::string& lua, const std::string& rest = "") {
  return fmt::format("[[{}]]\nscript = \"{}\"\n{}\n", list, lua, rest);
}

std::string acquireIf(const std::string& lua) {
  return script("acquire", lua + " return 1", "need = 1");
}

/// The key is a string, and mostly holds the token.
Names stringAcquires() {
  return {
      send("acquire", "SET {key} {token} NX PX {lease_ms}", "need = 'OK'"),
      send("acquire", "SETNX {key} {token}", "need = 1") +
          send("acquire", "PEXPIRE {key} {lease_ms}"),
      send("acquire", "GET {key}", "need = 'nil'") +
          send("acquire", "SET {key} {token} PX {lease_ms}"),
      send("acquire", "GETSET {key} {token}", "need = 'nil'\nsave = 'old'") +
          send("on_failure", "SET {key} {old} XX"),
      send("acquire", "WATCH {key}") + send("acquire", "EXISTS {key}", "need = 0") +
          send("acquire", "MULTI") + send("acquire", "SET {key} {token} PX {lease_ms}") +
          send("acquire", "EXEC", "need = 'OK'") + send("on_failure", "UNWATCH"),
      send("acquire", "GET {key}:last", "save = 'last'") +
          send("acquire", "SET {key} {token} NX PX {lease_ms}", "need = 'OK'") +
          send("acquire", "MSET {key}:before {last} {key}:last {token}"),
      acquireIf("local v = redis.call('GET', KEYS[1]) if v and v < ARGV[1] then return 0 end "
                "redis.call('SET', KEYS[1], ARGV[1], 'PX', ARGV[2])"),
      script("acquire",
             "local won = redis.call('SETNX', KEYS[1], ARGV[1]) redis.call('PEXPIRE', KEYS[1], "
             "ARGV[2]) return won",
             "need = 1"),
      send("acquire", "SET {key}:{token} {token} PX {lease_ms}") +
          script("acquire",
                 "return redis.call('EXISTS', KEYS[1] .. ':' .. ARGV[1]) == 1 and "
                 "redis.call('RENAMENX', KEYS[1] .. ':' .. ARGV[1], KEYS[1])",
                 "need = 1") +
          send("on_failure", "DEL {key}:{token}"),
      // A second timer, which refuses or admits only for a while.
      acquireIf(fmt::format("if redis.call('EXISTS', KEYS[1]) == 1 and (redis.call('EXISTS', "
                            "'young') == 1 or redis.call('EXISTS', 'old') == 0) then return 0 end "
                            "redis.call('SET', KEYS[1], ARGV[1], 'PX', ARGV[2]) redis.call('SET', "
                            "'young', 1, 'PX', {}) redis.call('SET', 'old', 1, 'PX', {})",
                            pickNumber(1, 5), pickNumber(3, 8))),
  };
}

Names stringReleases() {
  return {
      send("release", "DEL {key}"),
      send("release", "GET {key}", "need = '{token}'") + send("release", "DEL {key}"),
      script("release",
             "if redis.call('GET', KEYS[1]) == ARGV[1] then return redis.call('DEL', KEYS[1]) end"),
      script("release",
             "if redis.call('GET', KEYS[1]) == ARGV[1] then return redis.call('DEL', KEYS[1]) end"),
      send("release", "WATCH {key}") + send("release", "GET {key}", "need = '{token}'") +
          send("release", "MULTI") + send("release", "DEL {key}") + send("release", "EXEC"),
      send("release", "GETDEL {key}", "save = 'was'") + send("release", "SET {key}:was {was}"),
      send("release", "RENAME {key} {key}:gone") + send("release", "DEL {key}:gone"),
      "",
  };
}

/// Several workers have members in one key.
Names sharedKeyLocks() {
  const auto lease = pickOne<std::string>({"", "redis.call('PEXPIRE', KEYS[1], ARGV[2])"});
  return {
      acquireIf("if not redis.call('LPOS', KEYS[1], ARGV[1]) then redis.call('RPUSH', KEYS[1], "
                "ARGV[1]) end "
                "if redis.call('LINDEX', KEYS[1], 0) ~= ARGV[1] then return 0 end " +
                lease) +
          send("release",
               pickOne<std::string>({"LREM {key} 1 {token}", "LPOP {key}", "DEL {key}"})),
      send("acquire", "SADD {key} {token}") + send("acquire", "SCARD {key}", "need = 1") +
          send("on_failure", "SREM {key} {token}") +
          send("release", pickOne<std::string>({"SREM {key} {token}", "DEL {key}"})),
      acquireIf("if redis.call('HSETNX', KEYS[1], 'owner', ARGV[1]) == 0 then return 0 end " +
                lease) +
          send("release", pickOne<std::string>({"HDEL {key} owner", "HDEL {key} {token}"})),
  };
}

Names timeReadingLocks() {
  const auto now = pickOne<std::string>(
      {"local t = redis.call('TIME') local now = t[1] * 1000 + math.floor(t[2] / 1000) local lease "
       "= ARGV[2] + 0 ",
       "local t = redis.call('TIME') local now = t[1] * 1000000 + t[2] local lease = ARGV[2] * "
       "1000 ",
       "local now = redis.call('TIME')[1] + 0 local lease = math.ceil(ARGV[2] / 1000) "});
  const auto grace = pickOne<std::string>({"", " + 1", " + lease", " + 1000"});
  const auto before = pickOne<std::string>({" >= ", " > "});
  const int low = pickNumber(0, 300);
  const std::string release = pickOne(stringReleases());
  return {
      acquireIf(
          now + "local v = tonumber(redis.call('GET', KEYS[1])) if v and v" + grace + before +
          "now then return 0 end redis.call('SET', KEYS[1], string.format('%.0f', now + lease))") +
          send("release", "DEL {key}"),
      acquireIf(now +
                "local v = tonumber(redis.call('HGET', KEYS[1], 'since')) if v and v + lease" +
                grace + before +
                "now then return 0 end redis.call('HSET', KEYS[1], 'owner', ARGV[1], 'since', "
                "string.format('%.0f', now))") +
          script("release",
                 "if redis.call('HGET', KEYS[1], 'owner') == ARGV[1] then return redis.call('DEL', "
                 "KEYS[1]) end"),
      acquireIf(
          now +
          "redis.call('ZREMRANGEBYSCORE', KEYS[1], '-inf', '(' .. string.format('%.0f', now)) "
          "if redis.call('ZCARD', KEYS[1]) > 0 then return 0 end "
          "redis.call('ZADD', KEYS[1], string.format('%.0f', now + lease), ARGV[1])") +
          send("release", pickOne<std::string>({"ZREM {key} {token}", "ZPOPMIN {key}"})),
      acquireIf(fmt::format("local t = redis.call('PTTL', KEYS[1]) if t ~= -2 and (t < {} or t > "
                            "{}) then return 0 end "
                            "redis.call('SET', KEYS[1], ARGV[1], 'PX', ARGV[2])",
                            low, low + pickNumber(0, 60))) +
          release,
      script("acquire",
             "if redis.call('SET', KEYS[1], ARGV[1], 'NX', 'PX', ARGV[2]) then return nil end "
             "return redis.call('PTTL', KEYS[1])",
             "need = 'nil'") +
          release,
      send("acquire", "SET {key} {token} NX PX {lease_ms}", "need = 'OK'") +
          send("release", pickOne<std::string>(
                              {"PEXPIRE {key} 1", "PEXPIRE {key} 40 LT", "SET {key} x XX PXAT 1"})),
  };
}

}  // namespace

std::string pickLockFile(bool mayReadTime) {
  const int family = pickNumber(0, mayReadTime ? 5 : 2);
  if (family > 2) return pickOne(timeReadingLocks());
  if (family == 2) return pickOne(sharedKeyLocks());
  const std::string acquire = pickOne(stringAcquires());
  return acquire + pickOne(stringReleases());
}

}  // namespace locklab::test
