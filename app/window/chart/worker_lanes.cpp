#include "chart/timeline_painter.hpp"
#include "code/store.hpp"
#include "common/widgets.hpp"
#include "story/wording.hpp"
#include "timeline/folding.hpp"

namespace locklab::ui {

// The part of TimelinePainter that draws in the workers' own lanes.

void TimelinePainter::paintStretches(WorkerId worker) {
  const TimelineData::Lane& lane = data_->lanes[indexOf(worker)];
  const double y = markY(worker);
  const double height = std::min<double>(look_->px(14), lanes_.laneHeight - 4);
  std::vector<QRectF> wideStalls;
  forEachSpan(lane.stalls, view_, [&](const Span& span, double) {
    const bool wide = boxOf(span, y, height).width() >= look_->px(12);
    if (wide) wideStalls.push_back(boxOf(span, y, height));
    // The lane's line is covered, or it would strike the label through.
    painter_->fillRect(boxOf(span, y, wide ? 3 : height / 2).toAlignedRect(),
                       wide ? colors_->panel : look_->tint(colors_->faint, 0.3));
  });
  const QColor inside = look_->tint(look_->colorOf(worker), 0.32);
  forEachSpan(lane.inside, view_, [&](const Span& span, double) {
    painter_->fillRect(boxOf(span, y, height).toAlignedRect(), inside);
  });
  painter_->setFont(look_->font(11));
  painter_->setBrush(Qt::NoBrush);
  const QString label = tr("stalled");
  for (const QRectF& box : wideStalls) {
    painter_->setPen(QPen(colors_->faint, 1, Qt::DashLine));
    painter_->drawRect(box);
    if (box.width() > widthOf(label) + 4) write(label, box.center().x(), y, colors_->text);
  }
}

void TimelinePainter::paintDots(WorkerId worker) {
  const double y = markY(worker);
  const QColor color = look_->colorOf(worker);
  const QColor muted = look_->tint(color, 0.6);
  const double radius = std::min<double>(look_->px(6), lanes_.laneHeight / 4);
  const auto& dots = data_->lanes[indexOf(worker)].dots;
  const double elbowRoom = 2.5 * radius / view_.pixelsPerUnit();
  painter_->setFont(look_->mono(11));
  std::array<double, 2> freeFrom{};
  forEachCrowd(dots, view_, [&](auto crowd) {
    const TimelineData::Dot* dot = crowd.data();
    const double x = view_.pixelOf(dot->at);
    const double roomBefore = dot == dots.data() ? TimelineData::stillOpen : dot->at - dot[-1].at;
    const double roomAfter = dot == &dots.back() ? TimelineData::stillOpen : dot[1].at - dot->at;
    // Round dots that touch say no more than ticks do, and take far longer to draw.
    if (crowd.size() > 1 ||
        (std::min(roomBefore, roomAfter) < elbowRoom && dot->sign < Sign::breaks)) {
      const double reach = crowd.size() > 1 ? radius / 3 : radius * 0.7;
      const QRectF box(x - 1, y - reach, view_.pixelOf(crowd.back().at) - x + 2, 2 * reach);
      painter_->fillRect(box.toRect(),
                         crowd.size() == 1 && dot->sign != Sign::failed ? color : muted);
      return;
    }
    paintDot({x, y}, dot->sign, color, radius);
    paintTag(*dot, {x, y}, radius, std::min(roomBefore, dot->at + 1) * view_.pixelsPerUnit(),
             freeFrom);
  });
}

// Under the dot; over it if its neighbour's tag is in the way; before it in a lane too low for
// either.
void TimelinePainter::paintTag(const TimelineData::Dot& dot, QPointF center, double radius,
                               double room, std::array<double, 2>& freeFrom) {
  const double leastRoom = look_->px(data_->isStepped() ? 18 : 60);
  if (room < leastRoom && dot.sign != Sign::breaks) return;
  const Event& event = data_->run->events[dot.event];
  const QString fault = dot.sign == Sign::crash ? tr("crash") : tr("error");
  QString tag = event.isAction() ? qt(tagOf(event)) : fault;
  if (const auto fence = event.exchange() != nullptr ? fenceIn(*event.exchange()) : std::nullopt)
    tag += QString(" #%1").arg(*fence);
  QColor ink = dot.sign == Sign::failed ? colors_->faint : colors_->text;
  if (dot.sign == Sign::breaks) ink = colors_->bad;
  const double width = widthOf(tag);
  if (!labelled_) {
    const auto& stalls = data_->lanes[indexOf(event.worker)].stalls;
    const auto stall = std::ranges::upper_bound(stalls, dot.at, {}, &Span::to);
    if (stall != stalls.begin())
      room = std::min(room, (dot.at - stall[-1].to) * view_.pixelsPerUnit() + radius);
    if (room > width + 2 * radius + 4)
      write(tag, center.x() - radius - 4, center.y(), ink, Qt::AlignRight);
    return;
  }
  const bool over = center.x() - width / 2 < freeFrom[0];
  if (over && center.x() - width / 2 < freeFrom[1]) return;
  freeFrom.at(over ? 1 : 0) = center.x() + width / 2 + 2;
  write(tag, center.x(), center.y() + (over ? -1 : 1) * (radius + look_->px(7)), ink);
}

void TimelinePainter::paintDot(QPointF center, Sign sign, const QColor& color, double radius) {
  const QPointF across(radius, 0);
  const QPointF down(0, radius);
  painter_->setPen(QPen(sign == Sign::breaks ? colors_->bad : color, 1.6));
  painter_->setBrush(sign == Sign::done ? color : colors_->panel);
  if (sign == Sign::breaks) {
    painter_->setBrush(colors_->bad);
    painter_->drawPolygon(QPolygonF(
        {center - down * 1.2, center + across * 1.2, center + down * 1.2, center - across * 1.2}));
  } else if (sign == Sign::crash) {
    painter_->setPen(QPen(colors_->text, 2.2));
    painter_->drawLine(center - across - down, center + across + down);
    painter_->drawLine(center + across - down, center - across + down);
  } else if (sign == Sign::error) {
    painter_->drawPolygon(
        QPolygonF({center - down, center + across + down, center - across + down}));
  } else {
    painter_->drawEllipse(center, radius - 0.8, radius - 0.8);
  }
}

}  // namespace locklab::ui
