#pragma once

#include <functional>
#include <map>

#include "code/worker.hpp"

namespace locklab {

/// A command's first word, which also notes the line that it was written on.
struct Verb {
  Verb(const char* word, std::source_location where = std::source_location::current())
      : text(word), site(siteOf(where)) {}
  const char* text;
  Site site;
};

constexpr std::string_view lockKeyName = "lock";

struct Script {
  const char* label;
  const char* lua;
};

/// One acquisition of one key by one worker. A lock version derives from this, or from the
/// version that it improves, and overrides what it does differently.
class Lock {
 public:
  using Here = std::source_location;

  Lock(Worker& owner, std::string lockKey)
      : me(owner), key(std::move(lockKey)), token(owner.nextToken()) {}
  Lock(const Lock&) = delete;
  Lock& operator=(const Lock&) = delete;
  virtual ~Lock() = default;

  /// One try.
  virtual Task<bool> attempt() = 0;
  /// All the tries that this version makes.
  virtual Task<bool> acquire() { return attempt(); }
  virtual Task<> release() = 0;

  /// All that this acquisition remembers between its calls.
  std::string memory() const {
    std::string text = fingerprint({Reply::Kind::string, token}) + std::to_string(fence);
    for (const auto& [name, value] : saved) text += "," + name + fingerprint({{}, value});
    return text;
  }

  Worker& me;
  const std::string key;
  std::string token;
  std::int64_t fence = 0;  ///< 0 for a lock without fencing.
  std::map<std::string, std::string> saved;

 protected:
  template <class... Arguments>
  Worker::Answer redis(Verb verb, const Arguments&... arguments) {
    return me.send(ServerId::lock, verb.site, Command(verb.text, arguments...));
  }
  template <class... Arguments>
  Worker::Answer redis(Verb verb, const Script& script, const Arguments&... arguments) {
    return me.send(ServerId::lock, verb.site, Command(verb.text, script.lua, arguments...),
                   script.label);
  }
  Worker::Answer sleep(Millis duration, Here here = Here::current()) {
    return me.sleep(duration, here);
  }
  /// Answers with the Unix time in milliseconds.
  Worker::Answer clock(Here here = Here::current()) {
    return me.ask({Request::Kind::readClock, siteOf(here)});
  }
  Worker::Answer lockHostMutex(Here here = Here::current()) {
    return me.ask({Request::Kind::lockMutex, siteOf(here)});
  }
  Worker::Answer unlockHostMutex(Here here = Here::current()) {
    return me.ask({Request::Kind::unlockMutex, siteOf(here)});
  }

  const Millis lease = me.settings().lease;
  const Millis retry = me.settings().retry;
  const std::int64_t attempts = me.settings().wait / retry + 1;
};

/// What the drivers must know of a lock to run it soundly. No verdict comes from these.
struct LockTraits {
  bool readsClock = false;   ///< Its own or the server's, so absolute time matters.
  bool usesHost = false;     ///< Workers on different hosts are not alike.
  bool ownKeyNames = false;  ///< It does not lock under the given key, so any key may be the lock.
};

/// A lock version: built in, or read from a lock file.
struct LockKind {
  std::string name;
  std::string summary;
  std::function<std::unique_ptr<Lock>(Worker&, std::string key)> make;
  LockTraits traits;
  std::string fileText;  ///< Empty for a built-in lock.
  /// Why Check cannot judge it soundly; empty if it can.
  std::string beyondCheck;

  bool isBuiltIn() const { return fileText.empty(); }
  /// Whether a key that an acquire writes is the lock, and not just something kept beside it.
  bool locksUnder(std::string_view key, std::string_view keyPrefix) const {
    return traits.ownKeyNames ||
           (key.starts_with(keyPrefix) && key.substr(keyPrefix.size()) == lockKeyName);
  }
};

}  // namespace locklab
