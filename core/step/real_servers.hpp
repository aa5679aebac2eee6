#pragma once

#include "engine/engine.hpp"
#include "redis/key_notices.hpp"

namespace locklab {

/// A lab's servers, as the engine uses them. What a move did is found by reading their keys.
class RealServers : public Servers {
 public:
  RealServers(Lab& lab, const Settings& settings) : lab_(&lab) { reset(settings); }

  /// Empty and healthy, at time 0.
  void reset(const Settings& settings);
  /// What has changed on any of them since it was last read.
  ServerEdits readAll();

  const Conditions& conditions() const override { return lab_->conditions(); }
  Keyspace keysOn(ServerId server, std::string_view start, const NameFilter& wanted) const override;
  /// See LockWatch::KeysOfLock.
  Keyspace keysOfLock(ServerId server, std::string_view lockName) const;
  Millis clock() const override { return lab_->now(); }

  Sent send(WorkerId worker, const Exchange& exchange) override;
  Reply sendForLab(const Exchange& exchange) override {
    return lab_->ask(WorkerId::nobody, exchange);
  }
  void disconnect(WorkerId worker, ServerId server) override { lab_->disconnect(server, worker); }
  std::vector<Message> takeMessages(ServerId server) override { return lab_->takeMessages(server); }
  void dropSubscriptions(WorkerId worker, ServerId server) override {
    lab_->dropSubscriptions(server, worker);
  }
  bool queuesFor(WorkerId worker, ServerId server) const override {
    return lab_->queuesFor(server, worker);
  }
  ServerEdits applyFault(const Move& fault) override;
  ServerEdits passTime(Millis time) override;
  void repair() override;

 private:
  /// What one server held when it was last read.
  struct Known {
    struct Key {
      KeyState state;
      Millis deadline = Millis::max();
    };
    std::map<std::string, Key, std::less<>> keys;
    std::set<std::pair<Millis, std::string>> deadlines;
    /// Of the keys that may be a lock's; under "" are those that name no id.
    std::map<std::string, std::set<std::string>, std::less<>> namesByLock;
    /// Once it holds much, its notices say which of them to read.
    std::unique_ptr<KeyNotices> notices;

    bool isCheapToRead() const;
  };

  KeyState asOfNow(const Known::Key& key) const;
  /// With no names, every key.
  Keyspace fetch(ServerId server, const std::optional<Names>& names);
  void read(ServerId server, const std::optional<Names>& names, ServerEdits& edits);
  void readAfterCommand(ServerId server, ServerEdits& edits);
  void update(ServerId server, const std::string& name, const KeyState* found, ServerEdits& edits);

  Lab* lab_;
  Settings settings_;
  std::array<Known, serverCount> known_;
};

}  // namespace locklab
