#pragma once

#include <vector>

#include "code/critical_section.hpp"
#include "code/lock.hpp"

namespace locklab {

/// One worker's part in a workload. A version derives from this, or from the version that it
/// improves. It may remember nothing from one request to the next, as the checker assumes.
class Program : public Client {
 public:
  using Client::Client;

  /// Puts the data in place. The lab runs it, before any worker.
  virtual Task<> setUp() { co_return; }
  /// One request.
  virtual Task<> serve() = 0;
  /// What a request does under the lock.
  virtual Task<> work() { co_return; }
  /// Follows an error outside the lock.
  virtual Task<> cleanUp() { co_return; }
  /// Notes how the data has ended. The lab runs it, after every worker.
  virtual Task<> audit() { co_return; }

  /// The functions that a card shows, before the lock's acquire and after it.
  virtual std::vector<Site> outerParts() { return {serve().origin()}; }
  virtual std::vector<Site> innerParts() { return {work().origin()}; }

  /// Serves `rounds` requests.
  Task<> serveAll();

 protected:
  /// A command to the server of the protected data.
  template <class... Arguments>
  Worker::Answer db(Verb verb, const Arguments&... arguments) {
    return on(ServerId::store, verb, arguments...);
  }
  /// The same, where an error from Redis is a reply like any other.
  template <class... Arguments>
  Worker::Answer tryDb(Verb verb, const Arguments&... arguments) {
    return me.ask({.site = verb.site,
                   .exchange = {ServerId::store, Command(verb.text, arguments...)},
                   .errors = Request::Errors::areReplies});
  }

  // These run `work` under the lock of that name, and say whether they won it.
  Task<bool> locked(const std::string& name);
  Task<bool> lockedIfFree(const std::string& name, Afterwards afterwards = Afterwards::release);

  /// A wait that is no part of the work.
  Task<> rest(Millis duration, Here here = Here::current());
  /// How long it rests before each request.
  virtual Millis pause() const { return {}; }

  void note(const Fact& fact, std::int64_t amount = 0) { me.note(fact, id, amount); }
  void note(const Fact& fact, const Reply& number) { note(fact, number.number()); }
  std::string key(std::string_view name) const { return me.keyNamed(name); }
  /// "user:1"
  std::string key(std::string_view name, int number) const;
  /// The name of the lock for this request's id.
  std::string lockOfId() const;
  int parameter(const Parameter& which) const { return me.settings()[which]; }

  const std::string oneLock{lockKeyName};
  const Millis workTime = me.settings().work;
  int round = 0;
  int id = 0;  ///< Whom or what this request is about.

 private:
  Task<bool> workUnder(std::unique_ptr<Lock> lock, Afterwards afterwards);
  Task<Outcome> workToTheEnd();
};

/// A worker's whole life.
Task<> lifeOf(Worker& me);

/// A new acquisition, with the run's version of the lock.
std::unique_ptr<Lock> lockNamed(Worker& me, std::string_view name);

}  // namespace locklab
