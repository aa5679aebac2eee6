#include "chart/export.hpp"

#include <QBuffer>

#include "code/lock.hpp"
#include "export/svg.hpp"
#include "story/wording.hpp"

namespace locklab::ui {
namespace {

drawing::Drawing sheetOf(const std::vector<TimelineView*>& timelines, const Look& look) {
  const drawing::Medium medium = mediumOf(look);
  const double margin = medium.px(12);
  const drawing::Font font = medium.font(13, true);
  drawing::Drawing sheet{.height = margin};
  for (const TimelineView* timeline : timelines) {
    drawing::Drawing part = timeline->exportShapes();
    const Settings& settings = timeline->timelineData()->run->settings;
    const drawing::Label heading = medium.label(
        printable(settings.lock->name) + " · " + summaryOf(settings),
        {margin, sheet.height + medium.px(9)}, font, {drawing::Hue::text}, drawing::Anchor::left);
    sheet.shapes.push_back({drawing::Layer::label, heading});
    const double top = sheet.height + medium.px(26);
    sheet.width = std::max(sheet.width, std::max(part.width, heading.box.width) + 2 * margin);
    sheet.height = top + part.height + margin;
    sheet.add(std::move(part), {margin, top});
  }
  sheet.width = std::ceil(sheet.width);
  sheet.height = std::ceil(sheet.height);
  const drawing::Rectangle paper{{0, 0, sheet.width, sheet.height}, {{drawing::Hue::panel}}};
  sheet.shapes.insert(sheet.shapes.begin(), {drawing::Layer::band, paper});
  return sheet;
}

}  // namespace

QByteArray timelinePicture(const std::vector<TimelineView*>& timelines, const Look& look,
                           PictureFormat format) {
  const drawing::Drawing sheet = sheetOf(timelines, look);
  if (format == PictureFormat::svg) {
    return QByteArray::fromStdString(
        svgFile(sheet, TimelineView::tr("A Lock Lab timeline").toStdString(), paletteOf(look)));
  }
  constexpr int sharpness = 2;
  QImage image(QSizeF(sheet.width, sheet.height).toSize() * sharpness, QImage::Format_RGB32);
  image.setDevicePixelRatio(sharpness);
  QPainter painter(&image);
  paintShapes(painter, sheet, look);
  painter.end();
  QBuffer bytes;
  bytes.open(QIODevice::WriteOnly);
  image.save(&bytes, "PNG");
  return bytes.data();
}

}  // namespace locklab::ui
