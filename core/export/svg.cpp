#include "export/svg.hpp"

#include <cmath>

#include "base/language.hpp"
#include "export/markup.hpp"

namespace locklab {
namespace {

/// Tenths of a pixel are enough, and keep a page small.
double inTenths(double pixels) {
  return std::round(pixels * 10) / 10;
}

struct SvgWriter {
  std::string paintOf(const drawing::Paint& paint) const {
    std::string text =
        fmt::format(R"( fill="{}")", paint.fill.shows() ? cssColorOf(paint.fill, palette) : "none");
    if (const std::uint32_t alpha = colorOf(paint.fill, palette) >> 24U;
        paint.fill.shows() && alpha < 0xFF)
      text += fmt::format(R"( fill-opacity="{:.2f}")", alpha / 255.0);
    if (!paint.stroke.shows()) return text;
    text += fmt::format(R"( stroke="{}")", cssColorOf(paint.stroke, palette));
    if (paint.strokeWidth != 1) text += fmt::format(R"( stroke-width="{}")", paint.strokeWidth);
    return paint.dashed ? text + R"( stroke-dasharray="4 2")" : text;
  }

  std::string operator()(const drawing::Rectangle& rectangle) const {
    const drawing::Box& box = rectangle.box;
    return fmt::format(R"(<rect x="{}" y="{}" width="{}" height="{}"{}{}/>)", inTenths(box.left),
                       inTenths(box.top), inTenths(box.width), inTenths(box.height),
                       rectangle.rounding > 0 ? fmt::format(R"( rx="{}")", rectangle.rounding) : "",
                       paintOf(rectangle.paint));
  }

  std::string operator()(const drawing::Circle& circle) const {
    return fmt::format(R"(<circle cx="{}" cy="{}" r="{}"{}/>)", inTenths(circle.centre.x),
                       inTenths(circle.centre.y), inTenths(circle.radius), paintOf(circle.paint));
  }

  std::string operator()(const drawing::Path& path) const {
    Names points;
    for (const drawing::Point& point : path.points)
      points.push_back(fmt::format("{},{}", inTenths(point.x), inTenths(point.y)));
    return fmt::format(R"(<{} points="{}"{}/>)", path.paint.fill.shows() ? "polygon" : "polyline",
                       joined(points, " "), paintOf(path.paint));
  }

  std::string operator()(const drawing::Label& label) const {
    // In the order of Anchor.
    constexpr std::array anchors{"", R"( text-anchor="middle")", R"( text-anchor="end")"};
    const auto anchor = static_cast<std::size_t>(label.anchor);
    const double x = label.box.left + label.box.width * static_cast<double>(anchor) / 2;
    return fmt::format(
        R"(<text x="{}" y="{}" font-size="{}"{}{}{} fill="{}">{}</text>)", inTenths(x),
        inTenths(label.baseline()), label.font.pixels, anchors.at(anchor),
        label.font.bold ? R"( font-weight="600")" : "",
        label.font.mono ? R"( font-family="JetBrains Mono,Consolas,Menlo,monospace")" : "",
        cssColorOf(label.ink, palette), escaped(label.text));
  }

  drawing::Palette palette;
};

std::string svgOfAll(const drawing::Drawing& picture, drawing::Palette palette) {
  std::string shapes;
  for (const drawing::Shape& shape : picture.shapes) shapes += svgOf(shape, palette);
  return shapes;
}

}  // namespace

std::string cssColorOf(drawing::Ink ink, drawing::Palette palette) {
  return fmt::format("#{:06x}", colorOf(ink, palette) & 0xFFFFFFU);
}

std::string svgOf(const drawing::Shape& shape, drawing::Palette palette) {
  return std::visit(SvgWriter{palette}, shape.form);
}

std::string svgElement(double width, double height, std::string_view title,
                       std::string_view shapes) {
  return fmt::format(
      R"(<svg role="img" aria-label="{0}" width="{1}" height="{2}" viewBox="0 0 {1} {2}">{3}</svg>)",
      escaped(title), std::ceil(width), std::ceil(height), shapes);
}

std::string svgElement(const drawing::Drawing& picture, std::string_view title) {
  return svgElement(picture.width, picture.height, title,
                    svgOfAll(picture, drawing::Palette::light));
}

std::string svgFile(const drawing::Drawing& picture, std::string_view title,
                    drawing::Palette palette) {
  return fmt::format(
      "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n"
      R"(<svg xmlns="http://www.w3.org/2000/svg" xml:lang="{0}" width="{1}" height="{2}" )"
      R"(viewBox="0 0 {1} {2}" font-family="Inter,Arial,sans-serif" )"
      R"(style="font-variant-ligatures:none">{3}{4}</svg>)"
      "\n",
      currentLanguage(), std::ceil(picture.width), std::ceil(picture.height),
      textIn("title", title), svgOfAll(picture, palette));
}

}  // namespace locklab
