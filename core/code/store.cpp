#include "code/store.hpp"

namespace locklab {
namespace {

// A read must raise the fence too. If only writes did, a stale holder could write between the
// new holder's read and its write, and that update would be lost.
constexpr std::string_view fencedRead =
    "if tonumber(ARGV[1]) > tonumber(redis.call('GET', KEYS[2]) or 0) then "
    "redis.call('SET', KEYS[2], ARGV[1]) end "
    "return redis.call('GET', KEYS[1])";

constexpr std::string_view fencedWrite =
    "if tonumber(ARGV[1]) < tonumber(redis.call('GET', KEYS[2]) or 0) then return nil end "
    "redis.call('SET', KEYS[2], ARGV[1]) "
    "return redis.call('SET', KEYS[1], ARGV[2])";

}  // namespace

Worker::Answer Store::read(Here here) {
  Command command = lock_->fence == 0
                        ? Command("GET", key_)
                        : Command("EVAL", fencedRead, 2, key_, key_ + ":fence", lock_->fence);
  return lock_->me.send(ServerId::store, siteOf(here), std::move(command), "read");
}

Worker::Answer Store::write(std::int64_t value, Here here) {
  Command command = lock_->fence == 0 ? Command("SET", key_, value)
                                      : Command("EVAL", fencedWrite, 2, key_, key_ + ":fence",
                                                lock_->fence, value);
  return lock_->me.send(ServerId::store, siteOf(here), std::move(command), "write");
}

}  // namespace locklab
