#pragma once

#include "engine/engine.hpp"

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
  Millis clock() const override { return lab_->now(); }

  Sent send(WorkerId worker, const Exchange& exchange) override;
  Reply sendForLab(const Exchange& exchange) override {
    return lab_->ask(WorkerId::nobody, exchange);
  }
  void disconnect(WorkerId worker, ServerId server) override { lab_->disconnect(server, worker); }
  ServerEdits applyFault(const Move& fault) override;
  ServerEdits passTime(Millis time) override;
  void repair() override;

 private:
  struct Known {
    Keyspace keys;
    Millis readAt{};
  };

  void read(ServerId server, ServerEdits& edits);

  Lab* lab_;
  std::array<Known, serverCount> known_;
};

}  // namespace locklab
