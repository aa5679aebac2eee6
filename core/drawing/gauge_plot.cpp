#include "drawing/gauge_plot.hpp"

#include "base/language.hpp"
#include "story/wording.hpp"

namespace locklab::drawing {
namespace {

/// What one column of pixels covers. It keeps the peak, which a sample could miss.
struct PlotColumn {
  double peak = 0;
  Reading last;
};

std::vector<PlotColumn> plotColumns(std::span<const TimelineData::Count> counts, Instant perColumn,
                                    Instant until) {
  // Past this many a column skips some, so that a frame's cost does not grow with the run.
  constexpr std::ptrdiff_t mostRead = 200;
  std::vector<PlotColumn> columns;
  Reading standing = counts.front().reading;
  for (Instant from{}; from <= until; from += perColumn) {
    const std::ptrdiff_t within =
        std::ranges::lower_bound(counts, from + perColumn, {}, &TimelineData::Count::time) -
        counts.begin();
    std::int64_t peak = standing.value;
    for (std::ptrdiff_t index = 0; index < within; index += 1 + within / mostRead) {
      peak = std::max(peak, counts[index].reading.value);
    }
    if (within > 0) standing = counts[within - 1].reading;
    columns.push_back({static_cast<double>(std::max(peak, standing.value)), standing});
    counts = counts.subspan(within);
  }
  return columns;
}

/// A level stretch keeps only its ends.
void extendLine(std::vector<Point>& line, Point next) {
  if (line.size() > 1 && line.back().y == next.y && line[line.size() - 2].y == next.y)
    line.pop_back();
  line.push_back(next);
}

void addPlotLegend(Drawing& plot, const Medium& medium, const std::string& value,
                   const std::string& bound, Instant length) {
  const Font font = medium.font(11);
  const auto write = [&](std::string text, Point at, Hue hue, Anchor anchor) {
    plot.shapes.emplace_back(Layer::label, medium.label(std::move(text), at, font, {hue}, anchor));
  };
  const double top = medium.px(7);
  const std::string right = medium.elided("┅ " + bound, font, plot.width * 0.6);
  write(medium.elided("━ " + value, font, plot.width - medium.widthOf(right, font) - medium.px(6)),
        {0, top}, Hue::accent, Anchor::left);
  write(right, {plot.width, top}, Hue::text, Anchor::right);
  write(timeText({}), {0, plot.height - top}, Hue::faint, Anchor::left);
  write(timeText(wholeMillis(length)), {plot.width, plot.height - top}, Hue::faint, Anchor::right);
}

}  // namespace

Drawing gaugePlot(const TimelineData& data, double width, double height, const Medium& medium,
                  PlotEnd end) {
  const double line = medium.px(14);
  const Box area{1, line + 4, width - 3, height - 2 * line - 6};
  const std::span<const TimelineData::Count> all = data.counts;
  const Scene& scene = data.run->scene;
  const Instant length = std::max<Instant>(
      scene.totals.lastFinish > Instant{} && scene.over ? scene.totals.lastFinish : scene.now,
      Millis{1});
  const Instant perColumn = length / std::max(1L, std::lround(area.width)) + Instant{1};
  const auto shown = all.first(std::max<std::ptrdiff_t>(
      1, std::ranges::upper_bound(all, end.position, {}, &TimelineData::Count::at) - all.begin()));
  const auto columns = plotColumns(shown, perColumn, std::clamp(end.now, Instant{}, length));
  double highest = 1;
  for (const PlotColumn& each :
       shown.size() == all.size() ? columns : plotColumns(all, perColumn, length)) {
    highest = std::max({highest, each.peak, static_cast<double>(each.last.bound)});
  }

  const auto heightOf = [&](auto value) {
    return area.bottom() - std::max(0.0, static_cast<double>(value)) / highest * area.height;
  };
  std::vector<Point> values{{area.left, area.bottom()}};
  std::vector<Point> bounds;
  for (double x = area.left; const PlotColumn& each : columns) {
    extendLine(values, {x, heightOf(each.peak)});
    extendLine(bounds, {x++, heightOf(each.last.bound)});
  }
  extendLine(bounds, {area.right(), bounds.back().y});
  std::vector<Point> filled = values;
  filled.push_back({values.back().x, area.bottom()});
  Drawing plot{
      width,
      height,
      {{Layer::band, Path{std::move(filled), {.fill = Ink{Hue::accent}.tinted()}}},
       {Layer::grid, Rectangle{{area.left, area.bottom(), area.width, 1}, {.fill = {Hue::line}}}},
       {Layer::bar, Path{std::move(values), {.stroke = {Hue::accent}, .strokeWidth = 2}}},
       {Layer::mark, Path{std::move(bounds), {.stroke = {Hue::text}, .dashed = true}}}}};

  const Gauge& gauge = data.run->settings.workload->family.gauge;
  const Reading& reading = shown.back().reading;
  const double peak = std::ranges::max(columns, {}, &PlotColumn::peak).peak;
  const bool fell = peak > static_cast<double>(reading.value) && gauge.wrongSign == ">";
  addPlotLegend(
      plot, medium,
      fell ? translated("{}, peak {}", translation(gauge.valueName), grouped(std::llround(peak)))
           : fmt::format("{} {}", translation(gauge.valueName), grouped(reading.value)),
      fmt::format("{} {}", translation(gauge.boundName), grouped(reading.bound)), length);
  return plot;
}

}  // namespace locklab::drawing
