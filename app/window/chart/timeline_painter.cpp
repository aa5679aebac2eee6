#include "chart/timeline_painter.hpp"

#include <cmath>

#include "common/verdict_panel.hpp"
#include "formats/event_json.hpp"
#include "story/wording.hpp"
#include "timeline/folding.hpp"

namespace locklab::ui {
namespace {

constexpr int axisHeight = 18;

bool isAboutData(const Violation& violation) {
  return !isOfLock(violation.invariant);
}

/// 1, 2 or 5 times a power of ten.
double roundInterval(double atLeast) {
  const double power = std::pow(10, std::floor(std::log10(atLeast)));
  for (const double factor : {1, 2, 5}) {
    if (power * factor >= atLeast) return power * factor;
  }
  return power * 10;
}

}  // namespace

LaneGeometry::LaneGeometry(const Look& look, QSizeF size, int workers, int scrolledTo)
    : top(look.px(axisHeight)),
      laneHeight(
          std::clamp<double>((size.height() - top) / (workers + 2), look.px(16), look.px(64))),
      firstWorker(scrolledTo),
      visibleWorkers(
          std::clamp(static_cast<int>((size.height() - top) / laneHeight + 0.01) - 2, 1, workers)) {
  firstWorker = std::min(firstWorker, workers - visibleWorkers);
}

int LaneGeometry::heightFor(const Look& look, int workers, int laneHeight) {
  return look.px(axisHeight) + (workers + 2) * look.px(laneHeight);
}

double LaneGeometry::workerY(WorkerId worker) const {
  return lockY() + laneHeight * (1 + std::clamp<double>(indexOf(worker) - firstWorker, -0.5,
                                                        visibleWorkers - 0.5));
}

WorkerId LaneGeometry::workerAtY(double y) const {
  const auto lane = static_cast<int>(std::floor((y - top) / laneHeight)) - 1;
  return lane >= 0 && lane < visibleWorkers ? workerAt(firstWorker + lane) : WorkerId::nobody;
}

TimelinePainter::TimelinePainter(QPainter& painter, const Look& look, const TimelineData& data,
                                 const Viewport& view, const LaneGeometry& lanes)
    : painter_(&painter),
      look_(&look),
      colors_(&look.colors()),
      data_(&data),
      view_(view),
      lanes_(lanes),
      labelled_(lanes.laneHeight >= look.px(26)) {}

void TimelinePainter::paint(std::optional<double> cursor, bool fadeFuture) {
  painter_->save();
  painter_->setRenderHint(QPainter::Antialiasing);
  paintLaneNames();
  painter_->setClipRect(QRectF(view_.left, 0, view_.width, bottom()).toRect());
  if (data_->parting) {
    const double from = view_.pixelOf(*data_->parting - 0.5);
    const QRectF band(from, lanes_.top, view_.pixelOf(*data_->parting + 0.5) - from,
                      bottom() - lanes_.top);
    painter_->fillRect(band.toAlignedRect(), look_->tint(colors_->accent));
  }
  paintAxis();
  paintOverlaps();
  for (int lane = 0; lane < lanes_.visibleWorkers; ++lane)
    paintStretches(workerAt(lanes_.firstWorker + lane));
  paintOwners();
  paintFaults();
  paintFlags();
  for (int lane = 0; lane < lanes_.visibleWorkers; ++lane)
    paintDots(workerAt(lanes_.firstWorker + lane));
  paintGauge();
  if (cursor) {
    // In Step the cursor stands just after its step, which it would otherwise cover.
    const double x = view_.pixelOf(*cursor + (data_->isStepped() ? 0.5 : 0));
    QColor veil = colors_->panel;
    veil.setAlphaF(look_->isDark() ? 0.58F : 0.68F);
    if (fadeFuture)
      painter_->fillRect(
          QRectF(QPointF(x, 0), QPointF(view_.left + view_.width, bottom())).toRect(), veil);
    painter_->fillRect(QRectF(x - 1, lanes_.top, 2, bottom() - lanes_.top).toRect(), colors_->text);
  }
  painter_->restore();
}

void TimelinePainter::paintLaneNames() {
  painter_->setFont(look_->font(lanes_.laneHeight < look_->px(20) ? 11 : 13, true));
  const auto name = [&](const QString& text, double y, const QColor& color) {
    write(text, 0, y, color, Qt::AlignLeft);
    painter_->fillRect(QRectF(view_.left, y, view_.width, 1).toRect(), colors_->line);
  };
  const bool locks = data_->run->settings.workload->version.usesLock;
  name(locks ? tr("Lock") : tr("No lock"), lanes_.lockY(), locks ? colors_->text : colors_->faint);
  for (int lane = 0; lane < lanes_.visibleWorkers; ++lane) {
    const WorkerId worker = workerAt(lanes_.firstWorker + lane);
    name(qt(nameOf(worker)), markY(worker), look_->colorOf(worker));
  }
  name(qt(data_->run->settings.workload->family.gauge.title), lanes_.gaugeY(), colors_->text);
}

void TimelinePainter::paintAxis() {
  painter_->setFont(look_->font(11));
  double freeFrom = -TimelineData::stillOpen;
  const auto tick = [&](double position, Instant time) {
    const double x = view_.pixelOf(position);
    if (x < freeFrom) return;
    const QString text = qt(timeText(time));
    painter_->fillRect(QRectF(x, 2, 1, bottom() - 2).toRect(), colors_->line);
    freeFrom = x + widthOf(text) + look_->px(6);
    if (freeFrom < view_.left + view_.width + look_->px(4)) {
      write(text, x + look_->px(3), lanes_.top / 2, colors_->faint, Qt::AlignLeft);
    }
  };
  if (data_->isStepped()) {
    tick(0, {});
    forEachCrowd(data_->ticks, view_, [&](auto crowd) {
      const auto* const end = crowd.data() + crowd.size();
      for (const auto* dot = crowd.data(); dot != end;) {
        tick(dot->at, data_->run->events[dot->event].at);
        dot = skipWhile(dot + 1, end,
                        [&](const auto& each) { return view_.pixelOf(each.at) < freeFrom; });
      }
    });
    return;
  }
  const double interval = roundInterval(look_->px(100) / view_.pixelsPerUnit());
  for (auto count = std::llround(std::ceil(std::max(0.0, view_.first) / interval));
       static_cast<double>(count) * interval <= view_.last; ++count) {
    const double ms = static_cast<double>(count) * interval;
    tick(ms, Instant{std::llround(ms * 1e6)});
  }
}

// Named at the foot, where the gauge's lane has the most room.
void TimelinePainter::paintFaults() {
  painter_->setFont(look_->font(11, true));
  double freeFrom = -TimelineData::stillOpen;
  forEachCrowd(data_->faults, view_, [&](auto crowd) {
    const double x = view_.pixelOf(crowd.front().at);
    painter_->setPen(QPen(colors_->text, 1, Qt::DashLine));
    painter_->drawLine(QPointF(x, lanes_.top), QPointF(x, bottom()));
    const QString label =
        "↯ " + qt(textOf(data_->run->events[crowd.front().event].template as<Move>()));
    const double right = x + widthOf(label) + look_->px(6);
    if (x < freeFrom || lanes_.laneHeight < look_->px(16)) return;
    freeFrom = right;
    const double y = lanes_.gaugeY() - (labelled_ ? lanes_.laneHeight / 2 : 0);
    painter_->fillRect(QRectF(x + 1, y - look_->px(7), right - x, look_->px(14)), colors_->panel);
    write(label, x + look_->px(3), y, colors_->text, Qt::AlignLeft);
  });
}

void TimelinePainter::paintOverlaps() {
  painter_->setFont(look_->font(11, true));
  const QString label = qt(invariant(InvariantId::mutualExclusion).failure);
  forEachSpan(data_->overlaps, view_, [&](const Span& span, double) {
    QRectF box = boxOf(span, 0, 0);
    box.setTop(std::max(lanes_.workerY(span.worker) - lanes_.laneHeight / 2,
                        lanes_.top + lanes_.laneHeight));
    box.setBottom(std::min(lanes_.workerY(span.lastWorker) + lanes_.laneHeight / 2,
                           bottom() - lanes_.laneHeight));
    painter_->fillRect(box.toAlignedRect(), look_->tint(colors_->bad, 0.18));
    if (box.width() > look_->px(12))
      painter_->fillRect(QRectF(box.topLeft(), QSizeF(1, box.height())).toRect(), colors_->bad);
    // At the top edge, which is between two lanes and so clear of their tags.
    if (box.width() > widthOf(label) && lanes_.laneHeight >= look_->px(34)) {
      write(label, box.center().x(), box.top() + look_->px(2), colors_->bad);
    }
  });
}

void TimelinePainter::paintOwners() {
  const auto tracks = static_cast<double>(data_->owners.size());
  const double inAll =
      std::min<double>(look_->px(22) * tracks, lanes_.laneHeight - (tracks > 1 ? 1 : 3));
  const double pitch = inAll / tracks;
  painter_->setFont(look_->font(tracks > 1 ? 10 : 12, true));
  for (double y = lanes_.lockY() - (inAll - pitch) / 2; const auto& track : data_->owners) {
    forEachSpan(track, view_, [&](const Span& span, double nextFrom) {
      paintOwner(span, boxOf(span, y, tracks > 1 ? pitch - 1 : pitch), nextFrom);
    });
    y += pitch;
  }
}

void TimelinePainter::paintOwner(const Span& span, const QRectF& box, double nextFrom) {
  const double roomForName = look_->px(22);
  if (box.width() < roomForName || box.height() < look_->px(10)) {
    painter_->fillRect(box.toAlignedRect(), look_->colorOf(span.worker));
    return;
  }
  const double y = box.center().y();
  QString name = qt(nameOf(span.worker));
  const QString fenced = tr("%1  fence #%2").arg(name).arg(span.fence);
  if (span.fence > 0)
    name = widthOf(fenced) + look_->px(10) < box.width() ? fenced
                                                         : name + QString("#%1").arg(span.fence);
  const std::string key = keyIn(data_->run->events[span.event]).value_or(KeyState{}).name;
  const QString withKey = name + "  " + qt(printable(key));
  if (!key.ends_with(lockKeyName) && widthOf(withKey) + roomForName < box.width()) name = withKey;
  painter_->setPen(Qt::NoPen);
  painter_->setBrush(look_->colorOf(span.worker));
  painter_->drawRoundedRect(box, 3, 3);
  write(name, std::max(box.left(), view_.left) + look_->px(5), y, colors_->panel, Qt::AlignLeft);
  if (span.endedBy != EventKind::keyExpired && span.endedBy != EventKind::keyLost) return;
  const QString label = span.endedBy == EventKind::keyLost ? tr("lost") : tr("expired");
  const double needed = widthOf(label) + look_->px(8);
  if (view_.pixelOf(nextFrom) - box.right() > needed) {
    painter_->fillRect(QRectF(box.right() + 1, box.top(), needed - 2, box.height()).toRect(),
                       colors_->panel);
    write(label, box.right() + look_->px(4), y, colors_->faint, Qt::AlignLeft);
  } else if (box.width() > needed + widthOf(name) + look_->px(12)) {
    write(label, box.right() - look_->px(5), y, colors_->panel, Qt::AlignRight);
  }
}

void TimelinePainter::paintGauge() {
  using Count = TimelineData::Count;
  painter_->setFont(look_->mono(11));
  const double y = lanes_.gaugeY();
  const double height = std::min<double>(look_->px(19), lanes_.laneHeight - 2);
  const Gauge& gauge = data_->run->settings.workload->family.gauge;
  const auto textOf = [&](const Count& count) { return qt(gauge.textOf(count.reading)); };
  const auto boxFor = [&](const Count& count) {
    const double width = widthOf(textOf(count)) + look_->px(9);
    return QRectF(view_.pixelOf(count.at) - width / 2, y - height / 2, width, height);
  };
  const auto paintCount = [&](const Count& count, const QRectF& box) {
    const bool wrong = count.reading.wrong;
    painter_->setPen(wrong ? colors_->bad : colors_->faint);
    painter_->setBrush(colors_->panel);
    painter_->drawRoundedRect(box, 3, 3);
    write(textOf(count), box.center().x(), y, wrong ? colors_->bad : colors_->text);
  };
  const auto& counts = data_->counts;
  forEachCrowd(counts, view_, [&](auto crowd) {
    const double from = view_.pixelOf(crowd.front().at);
    painter_->fillRect(QRectF(from, y - 2, view_.pixelOf(crowd.back().at) - from + 1, 5).toRect(),
                       colors_->faint);
  });

  // The last value is the total, so it always gets its box and the others make room.
  QRectF lastBox = boxFor(counts.back());
  if (counts.back().at <= view_.last)
    lastBox.moveRight(std::min(lastBox.right(), view_.left + view_.width - 1));
  const double spacing = data_->isStepped() ? 1 : look_->px(40);
  const Count* const last = &counts.back();
  const Count* count =
      skipWhile(counts.data(), last, [&](const Count& each) { return each.at < view_.first; });
  while (count != last && count->at <= view_.last) {
    const QRectF box = boxFor(*count);
    if (box.right() >= lastBox.left()) break;
    paintCount(*count, box);
    const double nextFrom = view_.positionAt(box.right() + spacing + box.width() / 2);
    count = skipWhile(count + 1, last, [&](const Count& each) { return each.at < nextFrom; });
  }
  paintCount(*last, lastBox);
}

// However far the view is zoomed out, every violation leaves a mark on its pixel.
void TimelinePainter::paintFlags() {
  for (const auto& flags : data_->flags) {
    int drawn = 0;
    forEachCrowd(flags, view_, [&](auto crowd) {
      const double x = view_.pixelOf(crowd.front().at);
      const Violation& violation = data_->run->violations[crowd.front().violation];
      const double y = isAboutData(violation) ? lanes_.gaugeY() : lanes_.lockY();
      const double width = view_.pixelOf(crowd.back().at) - x;
      if (!data_->isStepped() || crowd.size() > 1) {
        painter_->fillRect(QRectF(x - 1, y - lanes_.laneHeight / 2, width + 3, 4).toRect(),
                           colors_->bad);
      }
      constexpr int mostArrows = 100;
      if (width < foldPixels && drawn++ < mostArrows) paintFlag(violation, x);
    });
  }
}

void TimelinePainter::paintFlag(const Violation& violation, double x) {
  const double size = std::min<double>(look_->px(6), lanes_.laneHeight / 4);
  const double barEdge = std::min<double>(look_->px(11), lanes_.laneHeight / 2);
  painter_->setPen(Qt::NoPen);
  painter_->setBrush(colors_->bad);
  if (violation.invariant == InvariantId::noMisDelete) {
    const double tip = lanes_.lockY() + barEdge;
    const double stroke = labelled_ || data_->isStepped() ? 2 : 1;
    const double tail = markY(data_->run->events[violation.event].worker);
    painter_->fillRect(QRectF(x - stroke / 2, tip + size, stroke, std::max(0.0, tail - tip - size)),
                       colors_->bad);
    painter_->drawPolygon(
        QPolygonF({{x, tip - 2}, {x + size, tip + size * 1.3}, {x - size, tip + size * 1.3}}));
  } else if (isAboutData(violation)) {
    const double tip = lanes_.gaugeY() - barEdge + 2;
    painter_->drawPolygon(
        QPolygonF({{x, tip}, {x + size * 0.8, tip - size}, {x - size * 0.8, tip - size}}));
  } else if (violation.invariant == InvariantId::noStuckLock) {
    painter_->setFont(look_->font(12, true));
    const QString label = tr("✗ stuck lock");
    const double width = widthOf(label) + look_->px(10);
    painter_->drawRoundedRect(QRectF(x - width, lanes_.lockY() - barEdge, width, 2 * barEdge), 3,
                              3);
    write(label, x - width / 2, lanes_.lockY(), colors_->panel);
  }
}

QRectF TimelinePainter::boxOf(const Span& span, double y, double height) const {
  const double from = view_.pixelOf(span.from);
  const double to = view_.pixelOf(std::min(span.to, data_->end + (data_->isStepped() ? 0.5 : 0)));
  return {from, y - height / 2, std::max(to - from, 1.0), height};
}

void TimelinePainter::write(const QString& text, double x, double y, const QColor& color,
                            Qt::Alignment side) {
  if (side != Qt::AlignLeft) x -= widthOf(text) / (side == Qt::AlignRight ? 1 : 2);
  painter_->setPen(color);
  painter_->drawText(QPointF(x, y + QFontMetricsF(painter_->font()).capHeight() / 2), text);
}

double TimelinePainter::widthOf(const QString& text) const {
  return QFontMetricsF(painter_->font()).horizontalAdvance(text);
}

}  // namespace locklab::ui
