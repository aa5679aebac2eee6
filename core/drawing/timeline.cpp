#include "base/language.hpp"
#include "drawing/timeline_layout.hpp"
#include "formats/event_json.hpp"
#include "story/wording.hpp"
#include "timeline/folding.hpp"

namespace locklab::drawing {
namespace {

/// 1, 2 or 5 times a power of ten.
double roundInterval(double atLeast) {
  const double power = std::pow(10, std::floor(std::log10(atLeast)));
  for (const double factor : {1, 2, 5}) {
    if (power * factor >= atLeast) return power * factor;
  }
  return power * 10;
}

}  // namespace

std::pair<double, double> wholeStretch(bool stepped, double end) {
  if (stepped) return {-0.4, std::max(end, 10.0) + 0.7};
  const double length = std::max(end, 1.0);
  return {-length / 50, length * 1.02};
}

Drawing timeline(const TimelineData& data, const Viewport& view, const LaneGeometry& lanes,
                 const Medium& medium, std::optional<Cursor> cursor) {
  return TimelineLayout(data, view, lanes, medium).finish(cursor);
}

TimelineLayout::TimelineLayout(const TimelineData& data, const Viewport& view,
                               const LaneGeometry& lanes, const Medium& medium)
    : data_(&data),
      view_(view),
      lanes_(lanes),
      medium_(&medium),
      labelled_(lanes.laneHeight >= medium.px(26)),
      space_({view.left, 0, view.width, lanes.bottom()}),
      drawing_{right(), lanes.bottom()} {}

Drawing TimelineLayout::finish(std::optional<Cursor> cursor) && {
  addLaneNames();
  if (const auto parting = data_->parting) {
    const double from = view_.pixelOf(*parting - 0.5);
    fill(Layer::band,
         {from, lanes_.top, view_.pixelOf(*parting + 0.5) - from, lanes_.bottom() - lanes_.top},
         Ink{Hue::accent}.tinted());
  }
  for (const WorkerId worker : lanes_.workers()) {
    addStretches(worker);
    addDots(worker);
  }
  // Labels take their room in the order of their importance.
  addGaugeTotal();
  addFlags();
  addOwners();
  addTags(true);
  nameFaults();
  nameStalls();
  addOverlaps();
  addAxis();
  addGaugeTrace();
  addCounts(true);
  addCounts(false);
  addTags(false);
  addLinesDown();
  if (cursor) addCursor(*cursor);
  drawing_.sortByLayer();
  return std::move(drawing_);
}

void TimelineLayout::addLaneNames() {
  const Font font = medium_->font(lanes_.laneHeight < px(20) ? 11 : 13, true);
  const auto name = [&](std::string_view text, double y, Ink ink) {
    write(medium_->label(medium_->elided(text, font, view_.left - px(3)), {0, y}, font, ink,
                         Anchor::left));
    fill(Layer::grid, {view_.left, y, view_.width, 1}, {Hue::line});
  };
  const Workload& workload = *data_->run->settings.workload;
  const bool locks = workload.version.usesLock;
  name(locks ? translated("Lock") : translated("No lock"), lanes_.lockY(),
       {locks ? Hue::text : Hue::faint});
  for (const WorkerId worker : lanes_.workers())
    name(nameOf(worker), markY(worker), Ink::of(worker));
  name(translation(workload.family.gauge.title), lanes_.gaugeY(), {Hue::text});
}

void TimelineLayout::addAxis() {
  double freeFrom = view_.left;
  const auto tick = [&](double position, Instant time) {
    const double x = view_.pixelOf(position);
    if (x < freeFrom) return;
    const Label label = medium_->label(timeText(time), {x + px(3), lanes_.top / 2},
                                       medium_->font(11), {Hue::faint}, Anchor::left);
    const double top = place(label, px(2)) ? 2 : lanes_.top;
    fill(Layer::grid, {x, top, 1, lanes_.bottom() - top}, {Hue::line});
    freeFrom = label.box.right() + px(3);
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
  const double interval = roundInterval(px(100) / view_.pixelsPerUnit());
  for (auto count = std::llround(std::ceil(std::max(0.0, view_.first) / interval));
       static_cast<double>(count) * interval <= view_.last; ++count) {
    const double ms = static_cast<double>(count) * interval;
    tick(ms, Instant{std::llround(ms * 1e6)});
  }
}

// At the foot, where the gauge's lane has the most room; failing that, on the axis.
void TimelineLayout::nameFaults() {
  const Font font = medium_->font(11, true);
  const double foot = lanes_.gaugeY() - (labelled_ ? lanes_.laneHeight / 2 : 0);
  forEachCrowd(data_->faults, view_, [&](auto crowd) {
    const double x = view_.pixelOf(crowd.front().at);
    if (!inView(x)) return;
    const Move& move = data_->run->events[crowd.front().event].template as<Move>();
    Label label = medium_->label("↯ " + textOf(move), {}, font, {Hue::text});
    for (const double y : {foot, lanes_.gaugeY(), lanes_.top / 2}) {
      for (const Anchor anchor : {Anchor::left, Anchor::right}) {
        label.anchor = anchor;
        label.box.top = y - label.box.height / 2;
        label.box.left = anchor == Anchor::left ? x + px(6) : x - px(6) - label.box.width;
        if (placeOnPlate(label, {.fill = {Hue::panel}}, px(13), 0)) return;
      }
    }
  });
}

// Last, as they leave gaps for the labels.
void TimelineLayout::addLinesDown() {
  for (const Box& edge : overlapStarts_) {
    for (const auto& [from, to] : clearOfLabels(edge.left)) {
      const double top = std::max(from, edge.top);
      fill(Layer::grid, {edge.left, top, 1, std::min(to, edge.bottom()) - top}, {Hue::bad});
    }
  }
  forEachCrowd(data_->faults, view_, [&](auto crowd) {
    const double x = view_.pixelOf(crowd.front().at);
    if (!inView(x)) return;
    for (const auto& [from, to] : clearOfLabels(x))
      add(Layer::mark, Path{{{x, from}, {x, to}}, {.stroke = {Hue::text}, .dashed = true}});
  });
}

void TimelineLayout::addOverlaps() {
  const Label name = medium_->label(translation(invariant(InvariantId::mutualExclusion).failure),
                                    {}, medium_->font(11, true), {Hue::bad});
  forEachSpan(data_->overlaps, view_, [&](const Span& span, double) {
    Box box = boxOf(span, 0, 0);
    box.top = std::max(lanes_.workerY(span.worker) - lanes_.laneHeight / 2,
                       lanes_.top + lanes_.laneHeight);
    box.height = std::min(lanes_.workerY(span.lastWorker) + lanes_.laneHeight / 2,
                          lanes_.bottom() - lanes_.laneHeight) -
                 box.top;
    fill(Layer::band, box, Ink{Hue::bad}.tinted(0.18F));
    if (box.width > px(12) && span.from >= view_.first) overlapStarts_.push_back(box);
    if (box.width <= name.box.width || lanes_.laneHeight < px(34)) return;
    // At the top edge, which is between two lanes.
    Label label = name;
    label.box = Box::around({box.centre().x, box.top}, name.box.width, name.box.height);
    place(label, px(3));
  });
}

void TimelineLayout::addOwners() {
  const auto tracks = static_cast<double>(data_->owners.size());
  const double inAll = std::min(px(22) * tracks, lanes_.laneHeight - (tracks > 1 ? 1 : 3));
  const double pitch = inAll / std::max(tracks, 1.0);
  for (double y = lanes_.lockY() - (inAll - pitch) / 2; const auto& track : data_->owners) {
    forEachSpan(track, view_, [&](const Span& span, double nextFrom) {
      addOwner(span, boxOf(span, y, tracks > 1 ? pitch - 1 : pitch), nextFrom);
    });
    y += pitch;
  }
}

std::string TimelineLayout::ownerName(const Span& span, const Font& font, double room) const {
  std::string name = nameOf(span.worker);
  const auto prefer = [&](const std::string& longer) {
    if (medium_->widthOf(longer, font) <= room) name = longer;
  };
  if (span.fence > 0) {
    prefer(fmt::format("{}#{}", nameOf(span.worker), span.fence));
    prefer(translated("{} · fence #{}", nameOf(span.worker), span.fence));
  }
  const std::string key = keyIn(data_->run->events[span.event]).value_or(KeyState{}).name;
  if (!key.empty() && !key.ends_with(lockKeyName)) prefer(name + " · " + printable(key));
  return name;
}

void TimelineLayout::addOwner(const Span& span, const Box& box, double nextFrom) {
  if (box.width < px(22) || box.height < px(10)) {
    fill(Layer::bar, box, Ink::of(span.worker));
    if (labelled_) space_.take(box);
    return;
  }
  add(Layer::bar, Rectangle{box, {.fill = Ink::of(span.worker)}, 3});
  const Font font = medium_->font(data_->owners.size() > 1 ? 10 : 12, true);
  const double y = box.centre().y;
  const auto placeWithin = [&](const Label& label, double from, double to) {
    return label.box.left >= from && label.box.right() <= to && place(label, px(2));
  };
  placeWithin(medium_->label(ownerName(span, font, box.width - px(10)), {box.left + px(5), y}, font,
                             {Hue::panel}, Anchor::left),
              box.left, box.right());
  const bool lost = span.endedBy == EventKind::keyLost;
  if ((lost || span.endedBy == EventKind::keyExpired) && span.to <= view_.last) {
    const std::string word = lost ? translated("lost") : translated("expired");
    const Label after =
        medium_->label(word, {box.right() + px(4), y}, font, {Hue::faint}, Anchor::left);
    if (placeWithin(after, box.right(), view_.pixelOf(nextFrom) - px(3))) {
      fill(Layer::gap, after.box.grown(px(3), 0), {Hue::panel});
    } else {
      placeWithin(medium_->label(word, {box.right() - px(5), y}, font, {Hue::panel}, Anchor::right),
                  box.left + px(20), box.right());
    }
  }
  space_.take(box);
}

bool TimelineLayout::addCount(const TimelineData::Count& count, double gap) {
  const bool wrong = count.reading.wrong;
  const Point at{view_.pixelOf(count.at), lanes_.gaugeY()};
  if (!inView(at.x)) return false;
  Label label = medium_->label(data_->run->settings.workload->family.gauge.textOf(count.reading),
                               at, medium_->mono(11), {wrong ? Hue::bad : Hue::text});
  label.box = space_.broughtIn(label.box.grown(px(5), 0)).grown(-px(5), 0);
  return placeOnPlate(label, {.fill = {Hue::panel}, .stroke = {wrong ? Hue::bad : Hue::faint}},
                      std::min(px(19), lanes_.laneHeight - 2), gap);
}

// The last value is the total, so the others make room for it.
void TimelineLayout::addGaugeTotal() {
  addCount(data_->counts.back(), 0);
}

void TimelineLayout::addGaugeTrace() {
  forEachCrowd(data_->counts, view_, [&](auto crowd) {
    const double from = view_.pixelOf(crowd.front().at);
    fill(Layer::bar, {from, lanes_.gaugeY() - 2, view_.pixelOf(crowd.back().at) - from + 1, 5},
         {Hue::faint});
  });
}

void TimelineLayout::addCounts(bool wrongOnes) {
  using Count = TimelineData::Count;
  const auto& counts = data_->counts;
  const double gap = data_->isStepped() ? 1 : px(20);
  const Count* const last = &counts.back();
  const Count* count =
      skipWhile(counts.data(), last, [&](const Count& each) { return each.at < view_.first; });
  while (count != last && count->at <= view_.last) {
    if (count->reading.wrong == wrongOnes) addCount(*count, gap);
    const double nextFrom = count->at + (px(8) + gap) / view_.pixelsPerUnit();
    count = skipWhile(count + 1, last, [&](const Count& each) { return each.at < nextFrom; });
  }
}

// However far the view is zoomed out, every violation leaves a mark on its pixel.
void TimelineLayout::addFlags() {
  for (const auto& flags : data_->flags) {
    int drawn = 0;
    forEachCrowd(flags, view_, [&](auto crowd) {
      const double x = view_.pixelOf(crowd.front().at);
      const Violation& violation = data_->run->violations[crowd.front().violation];
      const double y = isOfLock(violation.invariant) ? lanes_.lockY() : lanes_.gaugeY();
      const double width = view_.pixelOf(crowd.back().at) - x;
      if (!data_->isStepped() || crowd.size() > 1)
        fill(Layer::mark, {x - 1, y - lanes_.laneHeight / 2, width + 3, 4}, {Hue::bad});
      constexpr int mostArrows = 100;
      if (width < foldPixels && inView(x) && drawn++ < mostArrows) addFlag(violation, x);
    });
  }
}

void TimelineLayout::addFlag(const Violation& violation, double x) {
  const double size = dotRadius();
  const double barEdge = std::min(px(11), lanes_.laneHeight / 2);
  const Paint red{.fill = {Hue::bad}};
  if (violation.invariant == InvariantId::noMisDelete) {
    const double tip = lanes_.lockY() + barEdge;
    const double stroke = labelled_ || data_->isStepped() ? 2 : 1;
    const double tail = markY(data_->run->events[violation.event].worker);
    const Box shaft{x - stroke / 2, tip + size, stroke, std::max(0.0, tail - tip - size)};
    add(Layer::mark, Rectangle{shaft, red});
    add(Layer::mark,
        Path{{{x, tip - 2}, {x + size, tip + size * 1.3}, {x - size, tip + size * 1.3}}, red});
    space_.take(shaft);
    space_.take({x - size, tip, 2 * size, size * 1.3});
  } else if (!isOfLock(violation.invariant)) {
    const double tip = lanes_.gaugeY() - barEdge + 2;
    add(Layer::mark,
        Path{{{x, tip}, {x + size * 0.8, tip - size}, {x - size * 0.8, tip - size}}, red});
    space_.take({x - size, tip - size, 2 * size, size / 2});
  } else if (violation.invariant == InvariantId::noStuckLock) {
    Label label = medium_->label(translated("✗ stuck lock"), {x - px(5), lanes_.lockY()},
                                 medium_->font(12, true), {Hue::panel}, Anchor::right);
    label.box = space_.broughtIn(label.box.grown(px(5), 0)).grown(-px(5), 0);
    label.anchor = Anchor::centre;
    placeOnPlate(label, red, 2 * barEdge, 0);
  }
}

void TimelineLayout::addCursor(const Cursor& cursor) {
  // In Step the cursor stands just after its step, which it would otherwise cover.
  const double x = view_.pixelOf(cursor.position + (data_->isStepped() ? 0.5 : 0));
  if (cursor.fadesFuture) fill(Layer::veil, {x, 0, right() - x, lanes_.bottom()}, {Hue::veil});
  for (const auto& [from, to] : clearOfLabels(x))
    fill(Layer::cursor, {x - 1, from, 2, to - from}, {Hue::text});
}

std::vector<std::pair<double, double>> TimelineLayout::clearOfLabels(double x) const {
  std::vector<Box> crossed;
  std::ranges::copy_if(written_, std::back_inserter(crossed),
                       [&](const Box& box) { return box.left - 2 < x && x < box.right() + 2; });
  std::ranges::sort(crossed, {}, &Box::top);
  std::vector<std::pair<double, double>> stretches;
  double from = lanes_.top;
  for (const Box& box : crossed) {
    if (box.top - 1 > from) stretches.emplace_back(from, box.top - 1);
    from = std::max(from, box.bottom() + 1);
  }
  if (from < lanes_.bottom()) stretches.emplace_back(from, lanes_.bottom());
  return stretches;
}

void TimelineLayout::add(Layer layer, decltype(Shape::form) form) {
  drawing_.shapes.push_back({layer, std::move(form)});
}

void TimelineLayout::fill(Layer layer, Box box, Ink ink) {
  if (box.right() < view_.left || box.left >= right() || box.height <= 0) return;
  const double left = std::round(std::max(box.left, view_.left));
  const double top = std::round(box.top);
  add(layer, Rectangle{{left, top, std::max(1.0, std::round(std::min(box.right(), right())) - left),
                        std::max(1.0, std::round(box.bottom()) - top)},
                       {.fill = ink}});
}

void TimelineLayout::write(Label label) {
  written_.push_back(label.box);
  add(Layer::label, std::move(label));
}

bool TimelineLayout::place(const Label& label, double gap) {
  if (!space_.fits(label.box, gap)) return false;
  space_.take(label.box);
  write(label);
  return true;
}

bool TimelineLayout::placeOnPlate(const Label& label, const Paint& plate, double height,
                                  double gap) {
  const Box box = Box::around(label.box.centre(), label.box.width + 2 * px(4), height);
  if (!space_.fits(box, gap)) return false;
  space_.take(box);
  add(Layer::plate, Rectangle{box, plate, 3});
  write(label);
  return true;
}

Box TimelineLayout::boxOf(const Span& span, double y, double height) const {
  const double end = data_->end + (data_->isStepped() ? 0.5 : 0);
  const double from = std::clamp(view_.pixelOf(span.from), view_.left, right());
  const double to = std::min(view_.pixelOf(std::min(span.to, end)), right());
  return {from, y - height / 2, std::max(to - from, 1.0), height};
}

}  // namespace locklab::drawing
