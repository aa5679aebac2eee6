#pragma once

#include "check/reductions.hpp"
#include "check/search_lab.hpp"
#include "engine/engine.hpp"

namespace locklab {

/// The servers of one world of the search. Commands, expiry and eviction are put to a real server.
/// What a restart or a failover leaves follows from what was on disk or on the replica.
class RememberedServers : public Servers {
 public:
  /// With zones, `firing` are the timers that run out when time next passes.
  RememberedServers(SearchLab& lab, const Settings& settings, Reductions reductions, World& world,
                    TimerSet firing = 0)
      : lab_(&lab),
        settings_(&settings),
        reductions_(reductions),
        world_(&world),
        firing_(firing) {}

  const Conditions& conditions() const override { return world_->conditions; }
  Keyspace keysOn(ServerId server, std::string_view start,
                  const NameFilter& wanted) const override {
    return keysAmong((*world_)[server].keys, start, wanted);
  }
  Millis clock() const override { return world_->now; }
  void needExactTtls() const override { rely(TimeUse::ttl); }

  Sent send(WorkerId worker, const Exchange& exchange) override;
  Reply sendForLab(const Exchange& exchange) override { return ask(workerAt(seatCount), exchange); }
  void disconnect(WorkerId worker, ServerId server) override {
    (*world_)[server].dropTransactionOf(worker);
  }
  std::vector<Message> takeMessages(ServerId /*server*/) override {
    return std::exchange(messages_, {});
  }
  void dropSubscriptions(WorkerId worker, ServerId server) override {
    (*world_)[server].dropSubscriptionsOf(worker);
  }
  bool queuesFor(WorkerId worker, ServerId server) const override {
    return (*world_)[server].queuesFor(worker);
  }
  ServerEdits applyFault(const Move& fault) override;
  ServerEdits passTime(Millis time) override;
  void repair() override {}

  /// A command alone, with no account of what it changed.
  Reply ask(WorkerId worker, const Exchange& exchange);
  /// Throws Reconsider if the search has been taking that to make no difference.
  void rely(TimeUse use) const;
  /// The most that any command so far has depended on.
  TimeUse timeUse() const { return timeUse_; }

 private:
  const Answer& run(ServerState& state, Question question);
  /// Null, with nothing changed, if the command looks at a TTL or at the clock.
  const Answer* runForAnyTtls(ServerState& state, Question question);
  const Answer& runAsItStands(ServerState& state, Question question);
  void age(ServerState& state, Millis time);
  void strike(const Move& fault);

  SearchLab* lab_;
  const Settings* settings_;
  Reductions reductions_;
  World* world_;
  TimerSet firing_;
  TimeUse timeUse_ = TimeUse::none;
  std::vector<Message> messages_;
};

}  // namespace locklab
