#pragma once

#include <functional>
#include <map>

#include "code/client.hpp"
#include "code/worker.hpp"

namespace locklab {

constexpr std::string_view lockKeyName = "lock";

/// How often a lock that retries does try.
inline std::int64_t attemptsOf(const Settings& settings) {
  return settings.wait / settings.retry + 1;
}

/// One acquisition of one key by one worker. A lock version derives from this, or from the
/// version that it improves, and overrides what it does differently.
class Lock : public Client {
 public:
  Lock(Worker& owner, std::string lockKey)
      : Client(owner), key(std::move(lockKey)), token(owner.nextToken()) {}

  /// One try.
  virtual Task<bool> attempt() = 0;
  /// All the tries that this version makes.
  virtual Task<bool> acquire() { return attempt(); }
  virtual Task<> release() = 0;
  /// Functions beside those three that a card should show.
  virtual std::vector<Site> otherParts() { return {}; }

  /// All that this acquisition remembers between its calls.
  std::string memory() const {
    std::string text = fingerprint({Reply::Kind::string, token}) + std::to_string(fence);
    for (const auto& [name, value] : saved) text += "," + name + fingerprint({{}, value});
    return text;
  }

  const std::string key;
  std::string token;
  std::int64_t fence = 0;  ///< 0 for a lock without fencing.
  std::map<std::string, std::string> saved;

  std::int64_t attempts = me.retriesFreely() ? INT64_MAX : attemptsOf(me.settings());

  /// Call before `acquire`.
  void beginAcquire() {
    acquireStart_ = me.history().size();
    summarizeAttempts();
  }

 protected:
  /// A command to one of several servers, numbered from 1.
  template <class... Arguments>
  Worker::Answer server(int number, Verb verb, const Arguments&... arguments) {
    Exchange exchange = exchangeOf(lockServer(number), verb, arguments...);
    exchange.oneOfSeveral = true;
    return me.ask({.site = verb.site, .exchange = std::move(exchange)});
  }
  /// An error from Redis comes back as a reply.
  template <class... Arguments>
  Worker::Answer tryRedis(Verb verb, const Arguments&... arguments) {
    return me.ask({.site = verb.site,
                   .exchange = exchangeOf(ServerId::lock, verb, arguments...),
                   .errors = Request::Errors::areRepliesUnlessMalformed});
  }
  /// The pause between two attempts. Nothing but `memory()` may outlast it.
  Worker::Answer sleep(Millis duration, Here here = Here::current()) {
    return pauseAt(siteOf(here), duration);
  }
  Worker::Answer pauseAt(Site site, Millis duration) {
    pauses_ += me.retriesFreely() ? 0 : 1;
    summarizeAttempts();
    return me.ask({.kind = Request::Kind::retryPause, .site = site, .duration = duration});
  }
  Worker::Answer startTimer(Millis duration, Here here = Here::current()) {
    return me.ask({.kind = Request::Kind::startTimer, .site = siteOf(here), .duration = duration});
  }
  /// Stops the timer, and answers yes if it had not run out.
  Worker::Answer timeIsLeft(Here here = Here::current()) {
    return me.ask({Request::Kind::stopTimer, siteOf(here)});
  }
  /// Takes a token that no server has seen. With no end to its attempts there would be no end to
  /// its tokens, so then the checker renames the old one on the servers instead.
  void changeToken() {
    if (me.retriesFreely()) {
      me.retiredTokens.push_back(token);
    } else {
      token = me.nextToken();
    }
  }
  /// Tells the checker that of the replies since `start` only `number` matters.
  void keepOnly(std::size_t start, std::int64_t step, std::int64_t number) {
    me.summarize(start, [&] { return std::to_string(step) + " " + std::to_string(number); });
  }
  Worker::Answer lockHostMutex(Here here = Here::current()) {
    return me.ask({Request::Kind::lockMutex, siteOf(here)});
  }
  Worker::Answer unlockHostMutex(Here here = Here::current()) {
    return me.ask({Request::Kind::unlockMutex, siteOf(here)});
  }

  /// As long as a lock that sleeps between its attempts would wait.
  Millis longestWait() const { return (std::min(attempts, attemptsOf(me.settings())) - 1) * retry; }

  const Millis lease = me.settings().lease;
  const Millis retry = me.settings().retry;

 private:
  void summarizeAttempts() {
    me.summarize(acquireStart_, [&] { return std::to_string(pauses_) + " " + memory(); });
  }

  std::size_t acquireStart_ = 0;
  std::int64_t pauses_ = 0;
};

/// What the drivers must know of a lock to run it soundly. No verdict comes from these.
struct LockTraits {
  bool readsClock = false;    ///< "Advance the clock" then stops one lease after each write too.
  bool usesHost = false;      ///< Workers on different hosts are not alike.
  bool fences = false;        ///< It numbers its holders, for a store that checks the numbers.
  bool namesWorkers = false;  ///< It compares a reply with a text such as "B".
  bool opaque =
      false;  ///< Its replies do not tell what it did to the key, so Live must ask the server.
  bool usesScriptCache = false;
  bool needsReplica = false;
  int servers = 1;
  bool waitsForSignal = false;  ///< Its waiters subscribe, or block in a pop.
};

class OutsideProgram;

/// A lock version: built in, read from a lock file, or a program.
struct LockKind {
  std::string name;
  std::string summary;
  std::function<std::unique_ptr<Lock>(Worker&, std::string key)> make;
  LockTraits traits;
  std::string fileText;  ///< Empty for a built-in lock.
  /// Why Check cannot judge it soundly; empty if it can.
  std::string beyondCheck;
  /// Places where its text is unlikely to mean what its author did. Nothing "holds" while it has
  /// any.
  Names likelyMistakes;
  std::shared_ptr<OutsideProgram> program;  ///< Null unless it is one.

  bool isBuiltIn() const { return fileText.empty() && !program; }
};

}  // namespace locklab
