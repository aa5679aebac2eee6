#include "chart/shape_painter.hpp"

#include <map>

namespace locklab::ui {
namespace {

/// Making a font takes longer than writing a label in it.
class FontCache {
 public:
  explicit FontCache(const Look& look) : look_(&look) {}

  const QFont& operator[](const drawing::Font& wanted) {
    const auto [entry, isNew] = fonts_.try_emplace(wanted);
    if (isNew) {
      entry->second = wanted.mono ? look_->mono(1, wanted.bold) : look_->font(1, wanted.bold);
      entry->second.setPixelSize(qRound(wanted.pixels));
    }
    return entry->second;
  }

 private:
  const Look* look_;
  std::map<drawing::Font, QFont> fonts_;
};

class ShapePainter {
 public:
  ShapePainter(QPainter& painter, const Look& look)
      : painter_(&painter), palette_(paletteOf(look)), fonts_(look) {}

  void operator()(const drawing::Rectangle& rectangle) {
    const drawing::Box& box = rectangle.box;
    const QRectF area(box.left, box.top, box.width, box.height);
    // Nearly every shape of a long run is of this kind, and whole pixels are much the quickest.
    if (rectangle.rounding == 0 && !rectangle.paint.stroke.shows()) {
      painter_->fillRect(area.toRect(), colorFor(rectangle.paint.fill));
      return;
    }
    use(rectangle.paint);
    painter_->drawRoundedRect(area, rectangle.rounding, rectangle.rounding);
  }

  void operator()(const drawing::Circle& circle) {
    use(circle.paint);
    painter_->drawEllipse(QPointF(circle.centre.x, circle.centre.y), circle.radius, circle.radius);
  }

  void operator()(const drawing::Path& path) {
    QPolygonF points;
    for (const drawing::Point& point : path.points) points << QPointF(point.x, point.y);
    use(path.paint);
    path.paint.fill.shows() ? painter_->drawPolygon(points) : painter_->drawPolyline(points);
  }

  void operator()(const drawing::Label& label) {
    painter_->setFont(fonts_[label.font]);
    painter_->setPen(colorFor(label.ink));
    painter_->drawText(QPointF(label.box.left, label.baseline()),
                       QString::fromStdString(label.text));
  }

 private:
  QColor colorFor(drawing::Ink ink) const { return QColor::fromRgba(colorOf(ink, palette_)); }

  void use(const drawing::Paint& paint) {
    const Qt::PenStyle style = paint.dashed ? Qt::DashLine : Qt::SolidLine;
    painter_->setPen(paint.stroke.shows() ? QPen(colorFor(paint.stroke), paint.strokeWidth, style)
                                          : QPen(Qt::NoPen));
    painter_->setBrush(paint.fill.shows() ? QBrush(colorFor(paint.fill)) : QBrush());
  }

  QPainter* painter_;
  drawing::Palette palette_;
  FontCache fonts_;
};

}  // namespace

drawing::Medium mediumOf(const Look& look) {
  constexpr double sampleSize = 1000;
  return {look.px(sampleSize) / sampleSize,
          [fonts = FontCache(look)](std::string_view text, const drawing::Font& font) mutable {
            return QFontMetricsF(fonts[font]).horizontalAdvance(QString::fromUtf8(text));
          }};
}

drawing::Palette paletteOf(const Look& look) {
  return look.isDark() ? drawing::Palette::dark : drawing::Palette::light;
}

void paintShapes(QPainter& painter, const drawing::Drawing& picture, const Look& look) {
  painter.save();
  painter.setRenderHint(QPainter::Antialiasing);
  ShapePainter shapes(painter, look);
  for (const drawing::Shape& shape : picture.shapes) std::visit(shapes, shape.form);
  painter.restore();
}

}  // namespace locklab::ui
