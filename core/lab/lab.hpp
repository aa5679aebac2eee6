#pragma once

#include <map>

#include "lab/server_pool.hpp"
#include "model/event.hpp"
#include "redis/server.hpp"
#include "redis/subscribers.hpp"

namespace locklab {

/// The servers of Step and Check, each on a lab clock, with a connection for each worker.
/// After a LabError it is of no more use: start another.
class Lab {
 public:
  explicit Lab(const ServerProgram& program);

  /// Empty and healthy servers at time 0, and no connection in a transaction. Throws InputError for
  /// a topology that only Live has.
  void reset(const Settings& settings);
  void setTime(Millis now) { pool_.setTime(now); }
  Millis now() const { return pool_.now(); }
  /// One server's clock alone, until the next `setTime`.
  void setClockOf(ServerId server, Millis time) { pool_.setClockOf(server, time); }
  void applyFault(const Move& fault);
  /// Puts every server back to work.
  void repair();
  void settle() { pool_.settle(); }
  const Conditions& conditions() const { return pool_.conditions(); }

  Server& server(ServerId id) { return pool_[id]; }
  Connection& connection(ServerId server, WorkerId worker);
  /// As a client does after a timeout; it ends a transaction.
  void disconnect(ServerId server, WorkerId worker);
  void dropSubscriptions(ServerId server, WorkerId worker);
  /// Whether its connection is between a MULTI and the end of that.
  bool queuesFor(ServerId server, WorkerId worker) const {
    return queuing_.contains({server, worker});
  }
  /// Silence if the worker cannot reach the server.
  Reply ask(WorkerId worker, const Exchange& exchange);
  /// What that server has sent to its subscribers since the last call.
  std::vector<Message> takeMessages(ServerId server);

 private:
  using Line = std::pair<ServerId, WorkerId>;

  Reply timedOut(Connection& waiter, const Command& wait);

  ServerPool pool_;
  std::map<Line, Connection> connections_;
  std::map<Line, Subscriber> subscribers_;
  std::set<Line> queuing_;
  bool reconnectsAtReset_ = false;
};

/// A lab that is started when it is first needed, and again after a failure.
class LabOnDemand {
 public:
  explicit LabOnDemand(ServerProgram program) : program_(std::move(program)) {}

  /// Starts it in the background, if it is not running.
  void warmUp() {
    if (lab_ || starting_.valid()) return;
    starting_ = std::async(std::launch::async,
                           [program = program_] { return std::make_unique<Lab>(program); });
  }
  Lab& get() {
    warmUp();
    if (!lab_) lab_ = starting_.get();
    return *lab_;
  }
  void discard() { lab_.reset(); }

 private:
  ServerProgram program_;
  std::future<std::unique_ptr<Lab>> starting_;
  std::unique_ptr<Lab> lab_;
};

}  // namespace locklab
