#pragma once

#include "program/traced_process.hpp"

// Rounds that a process plays against the rehearsal server, outside any run.
namespace locklab {

using Transcript = std::vector<TimedOutput>;

/// How far ahead the lab looks for a program's timers.
Millis horizonOf(ProgramSettings settings, bool owesAnswer);

class Rehearsal {
 public:
  Rehearsal(RehearsalServer& server, ProgramSettings settings)
      : server_(&server), settings_(settings) {}

  /// It acquires, holds the lock for a lease, and releases it.
  Transcript alone(TracedProcess& process);
  /// Its first tries for a lock that `holder` has. Neither is finished afterwards.
  Transcript against(TracedProcess& process, TracedProcess& holder);
  /// Brings it from anywhere to where it holds nothing and is quiet. False if it never gets there.
  bool finish(TracedProcess& process);
  /// Lets time pass until it acts. False if it never does.
  bool await(TracedProcess& process, Transcript& transcript);

 private:
  /// Replies until it waits for no reply, or only in a blocking pop.
  void serve(TracedProcess& process, Transcript& transcript);
  void tell(TracedProcess& process, const std::string& line, Transcript& transcript);
  void awaitAnswer(TracedProcess& process, int mostWaits, Transcript& transcript);

  RehearsalServer* server_;
  ProgramSettings settings_;
};

}  // namespace locklab
