#pragma once

#include "judge/run.hpp"
#include "live/journal.hpp"
#include "live/key_tracker.hpp"
#include "live/live_servers.hpp"

namespace locklab {

/// Joins the threads' journals with the servers' monitors into one sequence of events.
///
/// A command gets the earliest instant at which it can have run: not before it was sent, and not
/// before the command that its server ran ahead of it. A worker is inside from when it learnt that
/// it had won until that instant of its last write, so an overlap in the sequence is certain.
class Merger {
 public:
  Merger(const Settings& settings, const LiveServers& servers, const ServerProgram& program);

  /// Null once it has given up the order.
  KeyTracker* keys() { return keys_.get(); }
  Journal& journal(WorkerId worker) { return lanes_[indexOf(worker)].journal; }
  /// From any thread. It starts to monitor the channel, if it has not yet.
  void introduce(WorkerId worker, Channel channel, Connection& connection);
  /// With the gate closed: takes in all that has run, and lets go of a process that is about to
  /// die.
  void catchUpAndLeave(Channel dying);
  /// Events of the lab's own, which have just happened.
  void add(std::vector<Event> events, Instant now);
  void doubtOwners(const std::string& why);
  void doubtLeftovers() { caveats_.doubted.set(indexOf(InvariantId::noLeftoverLock)); }

  /// The events whose place is now certain. Throws LabError if a server is lost.
  std::vector<Event> collect();
  /// Whether any event that has been published still waits for its place.
  bool isBehind() const;
  /// Goes on without the servers' order, and so without judging the lock key.
  void giveUpOrder(const std::string& why);
  Caveats caveats();

 private:
  struct Placed {
    Entry entry;
    std::unique_ptr<Observation> observation;  ///< For a command to a server of the lock.
  };
  struct Lane {
    Journal journal;
    std::deque<Entry> waiting;
    Observation queued;  ///< What the EXEC that is next has run so far.
    Instant latest{};
  };
  struct Feed {
    std::unique_ptr<Monitor> monitor;
    std::deque<Observation> observations;
    Instant latest{};
  };

  bool awaitsObservation(const Entry& entry) const;
  void placeWhatNeedsNoObservation(Lane& lane);
  bool joinNext(Channel channel);
  void readMonitors(void (Monitor::*reading)(std::deque<Observation>&));
  void place(Lane& lane, std::unique_ptr<Observation> observation);
  void weighOverlap(const Entry& entry);
  void share(Event& command);

  const LiveServers* servers_;
  std::deque<Lane> lanes_;
  bool wantsNotices_;
  bool waitsForSignal_;
  std::mutex monitorsMutex_;
  std::array<Feed, channelCount> feeds_;
  std::vector<Placed> placed_;
  std::unique_ptr<KeyTracker> keys_;
  std::vector<std::shared_ptr<const Exchange>> recent_{4096};
  bool ordered_ = true;
  std::map<std::string, Instant> lastLeftBy_;  ///< By lock key.
  Caveats caveats_;
};

}  // namespace locklab
