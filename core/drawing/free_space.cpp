#include "drawing/free_space.hpp"

namespace locklab::drawing {
namespace {

constexpr double filingRowPixels = 16;

}  // namespace

FreeSpace::FreeSpace(Box bounds)
    : bounds_(bounds), rows_(static_cast<std::size_t>(bounds.bottom() / filingRowPixels) + 1) {}

Box FreeSpace::broughtIn(Box box) const {
  box.left = std::max(bounds_.left, std::min(box.left, bounds_.right() - box.width));
  return box;
}

bool FreeSpace::fits(const Box& box, double gap) const {
  const Box allowed = bounds_.grown(0.01, 0.01);
  if (box.left < allowed.left || box.right() > allowed.right() || box.top < allowed.top ||
      box.bottom() > allowed.bottom())
    return false;
  const Box padded = box.grown(gap, 0);
  return std::ranges::none_of(rowsOf(box), [&](std::size_t row) {
    return std::ranges::any_of(rows_[row], [&](const Box& used) { return used.overlaps(padded); });
  });
}

void FreeSpace::take(const Box& box) {
  for (const std::size_t row : rowsOf(box)) rows_[row].push_back(box);
}

std::ranges::iota_view<std::size_t, std::size_t> FreeSpace::rowsOf(const Box& box) const {
  const auto rowAt = [&](double y) {
    return static_cast<std::size_t>(std::clamp(y, 0.0, bounds_.bottom()) / filingRowPixels);
  };
  return std::views::iota(rowAt(box.top), std::max(rowAt(box.top), rowAt(box.bottom())) + 1);
}

}  // namespace locklab::drawing
