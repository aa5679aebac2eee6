#pragma once

#include "code/worker.hpp"

namespace locklab {

/// A command's first word, which also notes the line that it was written on.
struct Verb {
  Verb(const char* word, std::source_location where = std::source_location::current())
      : text(word), site(siteOf(where)) {}
  const char* text;
  Site site;
};

struct Script {
  const char* label;
  const char* lua;
};

/// What the code of locks and of workloads is written with.
class Client {
 public:
  using Here = std::source_location;

  explicit Client(Worker& owner) : me(owner) {}
  Client(const Client&) = delete;
  Client& operator=(const Client&) = delete;
  virtual ~Client() = default;

  Worker& me;

 protected:
  template <class... Arguments>
  static Exchange exchangeOf(ServerId server, Verb verb, const Arguments&... arguments) {
    return {server, Command(verb.text, arguments...)};
  }
  template <class... Arguments>
  static Exchange exchangeOf(ServerId server, Verb verb, const Script& script,
                             const Arguments&... arguments) {
    return {server, Command(verb.text, script.lua, arguments...), script.label};
  }
  template <class... Arguments>
  Worker::Answer on(ServerId server, Verb verb, const Arguments&... arguments) {
    return me.ask({.site = verb.site, .exchange = exchangeOf(server, verb, arguments...)});
  }
  /// A command to the lock's server.
  template <class... Arguments>
  Worker::Answer redis(Verb verb, const Arguments&... arguments) {
    return on(ServerId::lock, verb, arguments...);
  }
  Worker::Answer sleep(Millis duration, Here here = Here::current()) {
    return me.sleep(duration, here);
  }
  /// Answers with the next message on any of the worker's subscriptions, or with nil after `limit`.
  Worker::Answer receive(Millis limit, Here here = Here::current()) {
    return me.ask({.kind = Request::Kind::receive, .site = siteOf(here), .duration = limit});
  }
  /// Answers with the Unix time in milliseconds. A lock gets its host's: see skewOf.
  Worker::Answer clock(Here here = Here::current()) {
    return me.ask({Request::Kind::readClock, siteOf(here)});
  }
};

/// The same means, for a task that is no member of a lock.
struct Helper : Client {
  using Client::Client;
  using Client::receive;
  using Client::redis;
  using Client::sleep;
};

inline Millis thirdOf(Millis time) {
  return std::max(time / 3, Millis{1});
}

}  // namespace locklab
