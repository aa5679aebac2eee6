#pragma once

#include <QPainter>

#include "common/look.hpp"
#include "drawing/shapes.hpp"

namespace locklab::ui {

/// The window's scale, and its fonts to measure text in. It must not outlive `look`.
drawing::Medium mediumOf(const Look& look);
drawing::Palette paletteOf(const Look& look);

void paintShapes(QPainter& painter, const drawing::Drawing& picture, const Look& look);

}  // namespace locklab::ui
