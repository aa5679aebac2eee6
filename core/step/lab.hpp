#pragma once

#include <map>

#include "model/event.hpp"
#include "redis/server.hpp"

namespace locklab {

/// The servers of Step and Check, each on a lab clock, with a connection for each worker.
/// After a LabError it is of no more use: start another.
class Lab {
 public:
  explicit Lab(const ServerProgram& program);

  /// Empty servers at time 0, and no connection in a transaction.
  void reset();
  void setTime(Millis now);

  Server& server(ServerId id) { return *servers_.at(indexOf(id)); }
  Connection& connection(ServerId server, WorkerId worker);
  Reply ask(WorkerId worker, const Exchange& exchange);

 private:
  std::array<LabClock, serverCount> clocks_;
  std::array<std::unique_ptr<Server>, serverCount> servers_;
  std::map<std::pair<ServerId, WorkerId>, Connection> connections_;
  bool usedTransactions_ = false;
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
