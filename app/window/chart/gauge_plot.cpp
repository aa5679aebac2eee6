#include "chart/gauge_plot.hpp"

#include "chart/shape_painter.hpp"
#include "drawing/gauge_plot.hpp"

namespace locklab::ui {

void GaugePlot::stopAt(double position, Instant now) {
  position_ = position;
  now_ = now;
  update();
}

void GaugePlot::paintEvent(QPaintEvent* /*event*/) {
  if (!data_) return;
  QPainter painter(this);
  paintShapes(painter,
              drawing::gaugePlot(*data_, width(), height(), mediumOf(*look_), {position_, now_}),
              *look_);
}

}  // namespace locklab::ui
