#pragma once

#include "drawing/shapes.hpp"

namespace locklab::drawing {

/// Which parts of a picture are taken, so that no label touches another or is cut off.
class FreeSpace {
 public:
  explicit FreeSpace(Box bounds);

  /// The box, moved sideways as little as will bring it within the bounds.
  Box broughtIn(Box box) const;
  /// Whether it is within the bounds, and `gap` away to either side from all that is taken.
  bool fits(const Box& box, double gap) const;
  void take(const Box& box);

 private:
  /// What is taken is filed by rows of pixels, so that a search costs the same with many lanes.
  std::ranges::iota_view<std::size_t, std::size_t> rowsOf(const Box& box) const;

  Box bounds_;
  std::vector<std::vector<Box>> rows_;
};

}  // namespace locklab::drawing
