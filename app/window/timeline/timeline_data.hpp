#pragma once

#include <limits>

#include "judge/run.hpp"

namespace locklab::ui {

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
    bool expired = false;
  };
  struct Lane {
    std::vector<Dot> dots;
    std::vector<Span> inside;
    std::vector<Span> stalls;
  };
  struct Count {
    double at = 0;
    std::int32_t value = 0;
    std::int32_t acknowledged = 0;
  };
  struct Flag {
    double at = 0;
    std::uint32_t violation = 0;
  };

  /// In a comparison, `positions` says where each step goes; by default step n is at n.
  explicit TimelineData(std::shared_ptr<const Run> shown, std::vector<double> positions = {},
                        double length = 0);

  void catchUp();
  bool isStepped() const { return run->mode == Mode::step; }
  double positionOf(const Event& event) const;

  std::shared_ptr<const Run> run;
  std::vector<Lane> lanes;
  std::vector<Span> owners;
  std::vector<Span> overlaps;
  std::vector<Count> counts;
  std::vector<Dot> ticks;  ///< Advances of the lab clock.
  std::array<std::vector<Flag>, invariantCount> flags;
  double end = 0;
  std::optional<double> parting;  ///< The step at which compared runs first differ.

 private:
  void addToLane(const Event& event, double at);
  void followOwner(const Event& event, double at);
  void followOverlap(double at);

  std::vector<double> positions_;
  std::size_t laidOut_ = 0;
  Ledger ledger_;
  std::optional<Instant> deadline_;
};

}  // namespace locklab::ui
