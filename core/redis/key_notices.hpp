#pragma once

#include <set>

#include "redis/connection.hpp"

namespace locklab {

/// Learns from one of the lab's own servers which keys have been written.
class KeyNotices {
 public:
  explicit KeyNotices(const Endpoint& admin) : feed_(admin) {
    feed_.require(Command("CONFIG", "SET", "notify-keyspace-events", "KA"));
    feed_.require(Command("PSUBSCRIBE", std::string(keyNoticeChannel) + "*"));
  }

  /// Those written since the last call, in order of name.
  Names take() {
    // Its answer comes after the notices of every command that has been answered.
    feed_.send(Command("PING"));
    std::set<std::string> names;
    for (Reply notice = feed_.receive(); notice.items.size() == 4; notice = feed_.receive())
      names.insert(notice.items[2].text.substr(keyNoticeChannel.size()));
    return {names.begin(), names.end()};
  }

  static constexpr std::string_view keyNoticeChannel = "__keyspace@0__:";

 private:
  Connection feed_;
};

}  // namespace locklab
