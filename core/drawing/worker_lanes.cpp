#include "base/language.hpp"
#include "code/store.hpp"
#include "drawing/timeline_layout.hpp"
#include "story/wording.hpp"
#include "timeline/folding.hpp"

// The part of TimelineLayout that is in the workers' own lanes.
namespace locklab::drawing {
namespace {

std::string tagText(const Event& event, TimelineData::Sign sign) {
  if (!event.isAction())
    return sign == TimelineData::Sign::crash ? translated("crash") : translated("error");
  const auto fence = event.exchange() != nullptr ? fenceIn(*event.exchange()) : std::nullopt;
  return fence ? fmt::format("{} #{}", tagOf(event), *fence) : tagOf(event);
}

}  // namespace

void TimelineLayout::addStretches(WorkerId worker) {
  const TimelineData::Lane& lane = data_->lanes[indexOf(worker)];
  const double y = markY(worker);
  const double height = std::min(px(14), lanes_.laneHeight - 4);
  forEachSpan(lane.stalls, view_, [&](const Span& span, double) {
    const Box box = boxOf(span, y, height);
    if (box.width < px(12)) {
      fill(Layer::gap, boxOf(span, y, height / 2), Ink{Hue::faint}.tinted(0.3F));
      return;
    }
    // The lane's line is covered, or it would strike the label through.
    fill(Layer::gap, boxOf(span, y, 3), {Hue::panel});
    add(Layer::bar, Rectangle{box, {.stroke = {Hue::faint}, .dashed = true}});
    wideStalls_.push_back(box);
  });
  forEachSpan(lane.inside, view_, [&](const Span& span, double) {
    fill(Layer::stretch, boxOf(span, y, height), Ink::of(worker).tinted(0.32F));
  });
}

void TimelineLayout::nameStalls() {
  Label label = medium_->label(translated("stalled"), {}, medium_->font(11), {Hue::text});
  for (const Box& stall : wideStalls_) {
    const double slack = stall.width - label.box.width - 4;
    label.box.top = stall.centre().y - label.box.height / 2;
    for (const double share : {0.5, 0.15, 0.85}) {
      label.box.left = stall.left + 2 + slack * share;
      if (slack < 0 || place(label, 1)) break;
    }
    space_.take(stall.grown(0, -1));
  }
}

void TimelineLayout::addDots(WorkerId worker) {
  const double y = markY(worker);
  const Ink ink = Ink::of(worker);
  const double radius = dotRadius();
  const auto& dots = data_->lanes[indexOf(worker)].dots;
  const double elbowRoom = 2.2 * radius / view_.pixelsPerUnit();
  const double leastRoom = px(data_->isStepped() ? 12 : 60);
  forEachCrowd(dots, view_, [&](auto crowd) {
    const TimelineData::Dot* dot = crowd.data();
    const double x = view_.pixelOf(dot->at);
    const double roomBefore = dot == dots.data() ? TimelineData::stillOpen : dot->at - dot[-1].at;
    const double roomAfter = dot == &dots.back() ? TimelineData::stillOpen : dot[1].at - dot->at;
    // Round dots that touch say no more than ticks do, and take far longer to draw.
    if (crowd.size() > 1 ||
        (std::min(roomBefore, roomAfter) < elbowRoom && dot->sign < Sign::breaks)) {
      const double reach = crowd.size() > 1 ? radius / 3 : radius * 0.7;
      fill(Layer::bar, {x - 1, y - reach, view_.pixelOf(crowd.back().at) - x + 2, 2 * reach},
           crowd.size() == 1 && dot->sign != Sign::failed ? ink : ink.tinted(0.6F));
      return;
    }
    if (!inView(x)) return;
    addDot({x, y}, dot->sign, ink);
    space_.take(Box::around({x, y}, 2 * radius, 2 * radius));
    const double room = roomBefore * view_.pixelsPerUnit();
    if (room >= leastRoom || dot->sign == Sign::breaks) tagged_.push_back({dot, {x, y}, room});
  });
}

void TimelineLayout::addDot(Point centre, Sign sign, Ink ink) {
  const double radius = dotRadius();
  const auto at = [&](double across, double down) {
    return Point{centre.x + across * radius, centre.y + down * radius};
  };
  const Paint hollow{{Hue::panel}, ink, 1.6};
  if (sign == Sign::breaks) {
    add(Layer::mark, Path{{at(0, -1.35), at(1.35, 0), at(0, 1.35), at(-1.35, 0)}, {{Hue::bad}}});
  } else if (sign == Sign::crash) {
    const Paint cross{.stroke = {Hue::text}, .strokeWidth = 2.2};
    add(Layer::mark, Path{{at(-1, -1), at(1, 1)}, cross});
    add(Layer::mark, Path{{at(1, -1), at(-1, 1)}, cross});
  } else if (sign == Sign::error) {
    add(Layer::mark, Path{{at(0, -1), at(1, 1), at(-1, 1)}, hollow});
  } else if (sign == Sign::failed) {
    add(Layer::mark, Circle{centre, radius - 0.8, hollow});
  } else {
    add(Layer::mark, Circle{centre, radius, {ink}});
  }
}

// Under the dot; over it if a neighbour's tag is in the way; before it in a lane too low for
// either. Every lane has its turn under before any goes over, into the lane above.
void TimelineLayout::addTags(bool ofBreaches) {
  std::vector<const Tagged*> left;
  for (const Tagged& tagged : tagged_) {
    if ((tagged.dot->sign == Sign::breaks) == ofBreaches &&
        !addTag(tagged, labelled_ ? Side::under : Side::before))
      left.push_back(&tagged);
  }
  // In a lower lane a tag over its dot would seem to belong to the lane above.
  if (lanes_.laneHeight < px(34)) return;
  for (const Tagged* tagged : left) addTag(*tagged, Side::over);
}

bool TimelineLayout::addTag(const Tagged& tagged, Side side) {
  const Sign sign = tagged.dot->sign;
  Ink ink{sign == Sign::failed ? Hue::faint : Hue::text};
  if (sign == Sign::breaks) ink = {Hue::bad};
  Label label = medium_->label(tagText(data_->run->events[tagged.dot->event], sign), tagged.centre,
                               medium_->mono(11), ink);
  const double radius = dotRadius();
  if (side == Side::before) {
    label.box.left = tagged.centre.x - radius - px(4) - label.box.width;
    label.anchor = Anchor::right;
    if (tagged.roomBefore < label.box.width + 2 * radius + px(6) || !place(label, px(3)))
      return false;
    const Box line = Box::around(label.box.centre(), label.box.width + 2, 3);
    fill(Layer::gap, line, {Hue::panel});
    return true;
  }
  label.box.top += (side == Side::over ? -1 : 1) * (radius + px(7));
  label.box = space_.broughtIn(label.box);
  // More than a space, or two tags would read as one.
  return place(label, px(7));
}

}  // namespace locklab::drawing
