#pragma once

#include "drawing/shapes.hpp"

namespace locklab {

/// "#0072b2"
std::string cssColorOf(drawing::Ink ink, drawing::Palette palette = drawing::Palette::light);

std::string svgOf(const drawing::Shape& shape, drawing::Palette palette = drawing::Palette::light);
/// An <svg> element of a page, around shapes that are already markup.
std::string svgElement(double width, double height, std::string_view title,
                       std::string_view shapes);
std::string svgElement(const drawing::Drawing& picture, std::string_view title);
/// A whole SVG file.
std::string svgFile(const drawing::Drawing& picture, std::string_view title,
                    drawing::Palette palette);

}  // namespace locklab
