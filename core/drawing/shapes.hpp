#pragma once

#include <functional>
#include <string>
#include <variant>
#include <vector>

#include "drawing/palette.hpp"

// A picture as plain shapes at their final pixels. The window, PNG, SVG and HTML only draw them.
namespace locklab::drawing {

struct Point {
  double x = 0;
  double y = 0;
};

struct Box {
  static Box around(Point centre, double width, double height) {
    return {centre.x - width / 2, centre.y - height / 2, width, height};
  }

  double right() const { return left + width; }
  double bottom() const { return top + height; }
  Point centre() const { return {left + width / 2, top + height / 2}; }
  Box grown(double across, double down) const {
    return {left - across, top - down, width + 2 * across, height + 2 * down};
  }
  bool overlaps(const Box& other) const {
    return left < other.right() && other.left < right() && top < other.bottom() &&
           other.top < bottom();
  }

  double left = 0;
  double top = 0;
  double width = 0;
  double height = 0;
};

struct Paint {
  Ink fill;
  Ink stroke;
  double strokeWidth = 1;
  bool dashed = false;
};

struct Rectangle {
  Box box;
  Paint paint;
  double rounding = 0;
};

struct Circle {
  Point centre;
  double radius = 0;
  Paint paint;
};

/// Closed if it has a fill.
struct Path {
  std::vector<Point> points;
  Paint paint;
};

struct Font {
  double pixels = 11;
  bool bold = false;
  bool mono = false;
  auto operator<=>(const Font&) const = default;
};

/// The part of its box that a text keeps to, where it is drawn in another font than was measured.
enum class Anchor : std::uint8_t { left, centre, right };

struct Label {
  /// Capitals then stand in the middle of the box.
  double baseline() const { return box.centre().y + 0.36 * font.pixels; }

  std::string text;
  Box box;
  Font font;
  Ink ink;
  Anchor anchor = Anchor::centre;
};

/// From back to front. Within a layer the order does not matter.
enum class Layer : std::uint8_t { band, grid, gap, stretch, bar, mark, plate, label, veil, cursor };

struct Shape {
  Layer layer = Layer::mark;
  std::variant<Rectangle, Circle, Path, Label> form;
};

struct Drawing {
  /// Puts another drawing's shapes into this one, with their origin at `origin`.
  void add(Drawing part, Point origin);
  void sortByLayer();

  double width = 0;
  double height = 0;
  std::vector<Shape> shapes;
};

using TextWidth = std::function<double(std::string_view text, const Font& font)>;

/// For a reader whose fonts are unknown: by the text's columns, and rather too wide than too
/// narrow.
double widthInAnyFont(std::string_view text, const Font& font);

/// What a layout must know of the place where it will be drawn.
struct Medium {
  double px(double size) const;
  Font font(double size, bool bold = false) const { return {px(size), bold, false}; }
  Font mono(double size) const { return {px(size), false, true}; }
  /// A label whose anchor is at `at`.
  Label label(std::string text, Point at, const Font& inFont, Ink ink,
              Anchor anchor = Anchor::centre) const;
  /// With an ellipsis for what does not fit in `room`.
  std::string elided(std::string_view text, const Font& inFont, double room) const;

  double scale = 1;
  TextWidth widthOf = widthInAnyFont;
};

}  // namespace locklab::drawing
