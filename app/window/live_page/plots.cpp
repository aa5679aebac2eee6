#include "live_page/plots.hpp"

#include <QPainter>
#include <algorithm>

#include "common/widgets.hpp"
#include "story/wording.hpp"

namespace locklab::ui {

void CounterPlot::paintEvent(QPaintEvent* /*event*/) {
  if (!data_) return;
  QPainter painter(this);
  const Colors& colors = look_->colors();
  painter.setFont(look_->font(11));
  const int line = painter.fontMetrics().height();
  const QRectF area = QRectF(rect()).adjusted(1, 2, -2, -line - 2);
  const auto& counts = data_->counts;
  const double highest = std::max(1, counts.back().acknowledged);
  QPolygonF counter;
  QPolygonF acknowledged;
  const int samples = std::max(1, static_cast<int>(area.width() / 2));
  for (int sample = 0; sample <= samples; ++sample) {
    const double share = static_cast<double>(sample) / samples;
    const auto& count =
        std::ranges::upper_bound(counts, share * data_->end, {}, &TimelineData::Count::at)[-1];
    const double x = area.left() + share * area.width();
    counter << QPointF(x, area.bottom() - count.value / highest * area.height());
    acknowledged << QPointF(x, area.bottom() - count.acknowledged / highest * area.height());
  }
  painter.setPen(colors.line);
  painter.drawLine(area.bottomLeft(), area.bottomRight());
  painter.setRenderHint(QPainter::Antialiasing);
  painter.setPen(QPen(colors.accent, 2));
  painter.drawPolyline(counter);
  painter.drawText(area.adjusted(0, line, 0, 0),
                   tr("━ counter %1").arg(qt(grouped(counts.back().value))));
  painter.setPen(QPen(colors.text, 1, Qt::DashLine));
  painter.drawPolyline(acknowledged);
  painter.drawText(area, tr("┅ acknowledged %1").arg(qt(grouped(counts.back().acknowledged))));
  painter.setPen(colors.faint);
  painter.drawText(rect(), Qt::AlignBottom | Qt::AlignLeft, qt(timeText({})));
  painter.drawText(rect(), Qt::AlignBottom | Qt::AlignRight,
                   qt(timeText(Millis{static_cast<int>(data_->end)})));
}

void WaitPlot::add(Instant wait) {
  std::size_t bin = 0;
  for (Instant limit = Millis{1}; wait >= limit && bin + 1 < counts_.size(); limit *= 10) ++bin;
  ++counts_.at(bin);
}

void WaitPlot::paintEvent(QPaintEvent* /*event*/) {
  const std::array names{tr("< 1"), tr("1–10"), tr("10–100"), tr("100–1k"), tr("more")};
  QPainter painter(this);
  painter.setFont(look_->font(11));
  const int line = painter.fontMetrics().height();
  const double highest = static_cast<double>(std::max<std::int64_t>(1, std::ranges::max(counts_)));
  const double slot = static_cast<double>(width()) / static_cast<double>(counts_.size());
  const double base = height() - line - 2;
  for (std::size_t bin = 0; bin < counts_.size(); ++bin) {
    const double left = slot * static_cast<double>(bin);
    const double tall =
        std::max(1.0, static_cast<double>(counts_.at(bin)) / highest * (base - line));
    painter.fillRect(QRectF(left + slot / 6, base - tall, slot * 2 / 3, tall),
                     counts_.at(bin) > 0 ? look_->colors().accent : look_->colors().line);
    painter.setPen(look_->colors().text);
    if (counts_.at(bin) > 0)
      painter.drawText(QRectF(left, base - tall - line, slot, line), Qt::AlignCenter,
                       qt(grouped(counts_.at(bin))));
    painter.setPen(look_->colors().faint);
    painter.drawText(QRectF(left, base + 2, slot, line), Qt::AlignCenter, names.at(bin));
  }
}

}  // namespace locklab::ui
