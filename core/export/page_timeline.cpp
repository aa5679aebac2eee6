#include "export/page_timeline.hpp"

#include "base/language.hpp"
#include "export/markup.hpp"
#include "export/svg.hpp"

namespace locklab {
namespace {

constexpr int mostLanesOnAPage = 12;

drawing::LaneGeometry pageLanes(const TimelineData& data) {
  const int workers = data.run->settings.workers;
  const int shown = std::min(workers, mostLanesOnAPage);
  const int laneHeight = data.isStepped() || workers <= 4 ? 40 : 20;
  return {{}, drawing::LaneGeometry::heightFor({}, shown, laneHeight), shown};
}

Viewport pageView(std::pair<double, double> stretch, double width) {
  const double left = drawing::LaneGeometry::leftFor({});
  return {stretch.first, stretch.second, left, width - left};
}

/// As wide as a laptop shows, or wider where the steps need that for their labels.
Viewport scrollingView(const TimelineData& data) {
  constexpr double laptopWidth = 760;
  constexpr double leastStepWidth = 50;
  constexpr double mostStepsSpread = 400;
  const auto stretch = drawing::wholeStretch(data.isStepped(), data.end);
  Viewport view = pageView(stretch, laptopWidth);
  if (data.isStepped() && data.end <= mostStepsSpread)
    view.width = std::round(std::max(view.pixelsPerUnit(), leastStepWidth) * view.span());
  return view;
}

std::string noteOnHiddenLanes(const TimelineData& data) {
  const int hidden = data.run->settings.workers - mostLanesOnAPage;
  if (hidden <= 0) return {};
  return textIn(
      "p",
      translatedPlural("{} more worker is not drawn.", "{} more workers are not drawn.", hidden),
      "faint");
}

}  // namespace

std::string stillTimeline(const TimelineData& data) {
  constexpr double paperWidth = 960;
  constexpr double stepsInARow = 26;
  constexpr int mostRows = 4;
  const auto [first, last] = drawing::wholeStretch(data.isStepped(), data.end);
  int rows = data.isStepped() ? static_cast<int>(std::ceil((last - first) / stepsInARow)) : 1;
  if (rows > mostRows) rows = 1;
  // Rows part between two steps.
  const double span = rows == 1 ? last - first : std::ceil((last - first) / rows);
  std::string html;
  for (int row = 0; row < rows; ++row) {
    const Viewport view = pageView({first + row * span, first + (row + 1) * span}, paperWidth);
    html += svgElement(drawing::timeline(data, view, pageLanes(data), {}), translated("Timeline"));
  }
  return element("div", html, "still scrolls") + noteOnHiddenLanes(data);
}

std::string timelineLegend() {
  return textIn("p",
                translated("● a command · ○ one that failed · ◆ one that broke an invariant · ✕ a "
                           "crash · △ an error · shaded: in the critical section · dashed: stalled "
                           "· red band: two in it at once · red arrow: a mis-delete"),
                "faint");
}

GrowingTimeline::GrowingTimeline(const TimelineData& whole)
    : past_(whole.run, {}, 0, 0), lanes_(pageLanes(whole)), view_(scrollingView(whole)) {}

double GrowingTimeline::show(int frame, std::size_t eventCount, double position) {
  past_.catchUp(eventCount);
  for (const drawing::Shape& shape :
       drawing::timeline(past_, view_, lanes_, medium_, drawing::Cursor{position}).shapes) {
    const auto* label = std::get_if<drawing::Label>(&shape.form);
    Reel& reel = label != nullptr && label->box.right() < view_.left ? names_ : shapes_;
    reel.show(frame, svgOf(shape), static_cast<int>(shape.layer));
  }
  return view_.pixelOf(position);
}

// The lanes' names are a picture of their own, which stays while the rest scrolls.
std::string GrowingTimeline::markup() const {
  return element("div",
                 svgElement(view_.left - 2, lanes_.bottom(), translated("The timeline's lanes"),
                            names_.markup("g")) +
                     svgElement(view_.left + view_.width, lanes_.bottom(), translated("Timeline"),
                                shapes_.markup("g")),
                 "growing scrolls") +
         noteOnHiddenLanes(past_);
}

}  // namespace locklab
