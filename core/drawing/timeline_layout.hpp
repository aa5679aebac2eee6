#pragma once

#include "drawing/free_space.hpp"
#include "drawing/timeline.hpp"

namespace locklab::drawing {

/// The work of `timeline()`. The workers' own lanes are in worker_lanes.cpp.
class TimelineLayout {
 public:
  TimelineLayout(const TimelineData& data, const Viewport& view, const LaneGeometry& lanes,
                 const Medium& medium);

  Drawing finish(std::optional<Cursor> cursor) &&;

 private:
  using Sign = TimelineData::Sign;
  using Span = TimelineData::Span;

  /// A dot that has room to be named.
  struct Tagged {
    const TimelineData::Dot* dot = nullptr;
    Point centre;
    double roomBefore = 0;
  };
  enum class Side : std::uint8_t { under, over, before };

  void addLaneNames();
  void addAxis();
  void addOverlaps();
  void addOwners();
  void addOwner(const Span& span, const Box& box, double nextFrom);
  std::string ownerName(const Span& span, const Font& font, double room) const;
  void addFlags();
  void addFlag(const Violation& violation, double x);
  void addGaugeTotal();
  void addGaugeTrace();
  void addCounts(bool wrongOnes);
  bool addCount(const TimelineData::Count& count, double gap);
  void nameFaults();
  void addLinesDown();
  void addCursor(const Cursor& cursor);

  void addStretches(WorkerId worker);
  void addDots(WorkerId worker);
  void addDot(Point centre, Sign sign, Ink ink);
  void nameStalls();
  void addTags(bool ofBreaches);
  bool addTag(const Tagged& tagged, Side side);

  void add(Layer layer, decltype(Shape::form) form);
  /// On whole pixels, and cut to the view.
  void fill(Layer layer, Box box, Ink ink);
  void write(Label label);
  /// Writes it only where it is `gap` clear of all else.
  bool place(const Label& label, double gap);
  bool placeOnPlate(const Label& label, const Paint& plate, double height, double gap);
  /// The stretches of a line down the lanes that cross no label, each from its top to its bottom.
  std::vector<std::pair<double, double>> clearOfLabels(double x) const;

  Box boxOf(const Span& span, double y, double height) const;
  bool inView(double x) const { return x >= view_.left && x <= right(); }
  double right() const { return view_.left + view_.width; }
  double px(double size) const { return medium_->px(size); }
  double dotRadius() const { return std::min(px(6), lanes_.laneHeight / 4); }
  /// A lane's marks sit a little high where there is room for labels under them.
  double markY(WorkerId worker) const { return lanes_.workerY(worker) - (labelled_ ? px(4) : 0); }

  const TimelineData* data_;
  Viewport view_;
  LaneGeometry lanes_;
  const Medium* medium_;
  bool labelled_;
  FreeSpace space_;
  Drawing drawing_;
  std::vector<Box> written_;
  std::vector<Tagged> tagged_;
  std::vector<Box> wideStalls_;
  std::vector<Box> overlapStarts_;
};

}  // namespace locklab::drawing
