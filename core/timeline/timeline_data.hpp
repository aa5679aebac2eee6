#pragma once

#include <limits>
#include <map>

#include "code/workload.hpp"
#include "judge/run.hpp"

namespace locklab {

/// A run laid out as plain records, each list in order of position, so that painting can find what
/// is in view by binary search. It can be extended as the run grows.
class TimelineData {
 public:
  static constexpr double stillOpen = std::numeric_limits<double>::infinity();

  enum class Sign : std::uint8_t { done, failed, breaks, crash, error };
  struct Dot {
    double at = 0;
    std::uint32_t event = 0;
    Sign sign = Sign::done;
  };
  struct Span {
    double from = 0;
    double to = stillOpen;
    WorkerId worker = WorkerId::nobody;
    WorkerId lastWorker = WorkerId::nobody;  ///< Of an overlap, which reaches across lanes.
    EventKind endedBy = EventKind::keyRemoved;
    std::uint32_t event = 0;  ///< Of a lock key: that which wrote it.
    std::int64_t fence = 0;   ///< Of a lock key: its holder's fencing token, if it has one.
  };
  struct Lane {
    std::vector<Dot> dots;
    std::vector<Span> inside;
    std::vector<Span> stalls;
    std::int64_t fence = 0;  ///< The fencing token that its last attempt got.
  };
  /// The workload's gauge, from this point on.
  struct Count {
    double at = 0;
    Instant time{};
    Reading reading;
  };
  /// Locks of different names that are held at once are drawn one above the other.
  static constexpr std::size_t mostTracks = 5;
  struct Flag {
    double at = 0;
    std::uint32_t violation = 0;
  };

  /// In a comparison, `positions` says where each step goes; by default step n is at n.
  explicit TimelineData(std::shared_ptr<const Run> shown, std::vector<double> positions = {},
                        double length = 0, std::size_t eventCount = SIZE_MAX);

  /// Lays out the run's events, up to `eventCount` of them.
  void catchUp(std::size_t eventCount = SIZE_MAX);
  std::size_t laidOut() const { return laidOut_; }
  bool isStepped() const { return run->mode == Mode::step; }
  double positionOf(const Event& event) const;

  std::shared_ptr<const Run> run;
  std::vector<Lane> lanes;
  std::vector<std::vector<Span>> owners;  ///< By track.
  std::vector<Span> overlaps;
  std::vector<Count> counts;
  Reading peak;
  std::vector<Dot> faults;  ///< Of the servers.
  std::vector<Dot> ticks;   ///< Advances of the lab clock.
  std::array<std::vector<Flag>, mostInvariants> flags;
  double end = 0;
  std::optional<double> parting;  ///< The step at which compared runs first differ.

 private:
  struct Held {
    std::size_t track = 0;
    std::optional<Instant> deadline;
  };

  void followOwners(const Event& event, double at);
  void addToLane(const Event& event, double at);
  void followOwner(const Event& event, double at, const std::pair<ServerId, std::string>& key);
  void followOverlap(const Event& event, double at);
  void followGauge(const Event& event, double at);

  std::vector<double> positions_;
  std::size_t laidOut_ = 0;
  JudgeState judgeState_;
  FactCounts factCounts_;
  std::map<std::pair<ServerId, std::string>, Held> held_;
};

}  // namespace locklab
