#include "drawing/shapes.hpp"

#include <cmath>

#include "base/text.hpp"

namespace locklab::drawing {
namespace {

struct Shift {
  void operator()(Point& point) const { point = {point.x + by.x, point.y + by.y}; }
  void operator()(Box& box) const {
    box = {box.left + by.x, box.top + by.y, box.width, box.height};
  }
  void operator()(Rectangle& rectangle) const { (*this)(rectangle.box); }
  void operator()(Circle& circle) const { (*this)(circle.centre); }
  void operator()(Path& path) const { std::ranges::for_each(path.points, *this); }
  void operator()(Label& label) const { (*this)(label.box); }

  Point by;
};

}  // namespace

void Drawing::add(Drawing part, Point origin) {
  for (Shape& shape : part.shapes) {
    std::visit(Shift{origin}, shape.form);
    shapes.push_back(std::move(shape));
  }
}

void Drawing::sortByLayer() {
  std::ranges::stable_sort(shapes, {}, &Shape::layer);
}

double widthInAnyFont(std::string_view text, const Font& font) {
  const double emsPerColumn = font.bold && !font.mono ? 0.66 : 0.61;
  return static_cast<double>(displayWidth(text)) * emsPerColumn * font.pixels;
}

double Medium::px(double size) const {
  return std::round(size * scale);
}

Label Medium::label(std::string text, Point at, const Font& inFont, Ink ink, Anchor anchor) const {
  Box box = Box::around(at, widthOf(text, inFont), inFont.pixels);
  if (anchor == Anchor::left) box.left = at.x;
  if (anchor == Anchor::right) box.left = at.x - box.width;
  return {std::move(text), box, inFont, ink, anchor};
}

std::string Medium::elided(std::string_view text, const Font& inFont, double room) const {
  std::string kept(text);
  for (std::size_t most = text.size(); most > 1 && widthOf(kept, inFont) > room;)
    kept = shortened(text, --most);
  return kept;
}

}  // namespace locklab::drawing
