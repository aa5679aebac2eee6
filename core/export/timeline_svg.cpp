#include "export/timeline_svg.hpp"

#include <fmt/format.h>

#include "export/markup.hpp"
#include "story/wording.hpp"
#include "timeline/folding.hpp"

namespace locklab {

namespace {

constexpr double pageWidth = 960;
constexpr double margin = 70;
constexpr double laneHeight = 44;
constexpr double axisHeight = 20;
constexpr double letterWidth = 6.2;
constexpr int mostLanes = 12;

std::string inkOf(WorkerId worker) {
  constexpr int inks = 6;
  return fmt::format("w{}", indexOf(worker) % inks);
}

class Drawing {
 public:
  explicit Drawing(const TimelineData& data)
      : data_(&data),
        lanes_(std::min(data.run->settings.workers, mostLanes)),
        view_{data.isStepped() ? -0.5 : 0, std::max(data.end, 1e-3) + (data.isStepped() ? 0.5 : 0),
              margin, pageWidth - margin - 30} {}

  std::string finish() {
    if (data_->parting)
      box(*data_->parting - 0.5, *data_->parting + 0.5, axisHeight, bottom() - axisHeight,
          "parting");
    drawAxis();
    drawLock();
    for (const WorkerId worker : firstWorkers(lanes_)) drawLane(worker);
    drawGauge();
    return fmt::format(R"(<svg role="img" aria-label="Timeline" viewBox="0 0 {} {}">{}</svg>)",
                       pageWidth, bottom(), svg_);
  }

 private:
  static double middleOf(int lane) { return axisHeight + laneHeight * (lane + 0.5); }
  double bottom() const { return middleOf(lanes_ + 1) + laneHeight / 2; }

  void box(double from, double to, double top, double height, std::string_view classes) {
    const double left = view_.pixelOf(from);
    svg_ += fmt::format(
        R"(<rect x="{:.1f}" y="{:.1f}" width="{:.1f}" height="{:.1f}" class="{}"/>)", left, top,
        std::max(1.0, view_.pixelOf(std::min(to, view_.last)) - left), height, classes);
  }

  void write(double x, double y, std::string_view text, std::string_view classes) {
    svg_ += fmt::format(R"(<text x="{:.1f}" y="{:.1f}" class="{}">{}</text>)", x, y + 4, classes,
                        escaped(text));
  }

  /// Only where it is clear of the text before it, which ends at `freeFrom`.
  bool label(double x, double y, const std::string& text, const std::string& classes,
             double& freeFrom) {
    const double half = letterWidth * static_cast<double>(characterCount(text)) / 2;
    x = std::min(x, pageWidth - half);
    if (x - half < freeFrom) return false;
    freeFrom = x + half + 2;
    write(x, y, text, "small centred " + classes);
    return true;
  }

  void nameLane(int lane, std::string_view name, const std::string& ink) {
    write(0, middleOf(lane), name, "name " + ink);
    box(view_.first, view_.last, middleOf(lane), 1, "rule");
  }

  void drawAxis() {
    double freeFrom = 0;
    const auto tick = [&](double at, Instant time) {
      if (label(view_.pixelOf(at), axisHeight / 2, timeText(time), "faint", freeFrom))
        box(at, at, axisHeight, bottom(), "rule");
    };
    tick(0, {});
    forEachCrowd(data_->ticks, view_, [&](auto crowd) {
      tick(crowd.front().at, data_->run->events[crowd.front().event].at);
    });
    for (int fifth = 1; !data_->isStepped() && fifth <= 5; ++fifth) {
      const auto ms = std::llround(data_->end * fifth / 5);
      tick(static_cast<double>(ms), Millis{ms});
    }
    freeFrom = 0;
    forEachCrowd(data_->faults, view_, [&](auto crowd) {
      box(crowd.front().at, crowd.front().at, axisHeight, bottom(), "fault");
      label(view_.pixelOf(crowd.front().at), middleOf(lanes_ + 1) - 17,
            textOf(data_->run->events[crowd.front().event].template as<Move>()), "halo", freeFrom);
    });
  }

  void drawLock() {
    nameLane(0, data_->run->settings.workload->version.usesLock ? "Lock" : "No lock", "");
    const double pitch = data_->owners.size() > 1
                             ? (laneHeight - 6) / static_cast<double>(data_->owners.size())
                             : 22;
    double top = middleOf(0) - pitch * static_cast<double>(data_->owners.size()) / 2;
    for (const auto& track : data_->owners) {
      forEachSpan(track, view_, [&](const TimelineData::Span& span, double) {
        box(span.from, span.to, top, pitch - 1, inkOf(span.worker));
        const bool roomy = pitch > 12 && view_.pixelOf(span.to) - view_.pixelOf(span.from) > 22;
        if (roomy)
          write(view_.pixelOf(span.from) + 4, top + pitch / 2, nameOf(span.worker), "small owner");
      });
      top += pitch;
    }
    forEachSpan(data_->overlaps, view_, [&](const TimelineData::Span& span, double) {
      const int first = std::min(indexOf(span.worker), lanes_ - 1);
      const int last = std::min(indexOf(span.lastWorker), lanes_ - 1);
      box(span.from, span.to, middleOf(first + 1) - laneHeight / 2, laneHeight * (last - first + 1),
          "overlap");
    });
  }

  void drawLane(WorkerId worker) {
    using Sign = TimelineData::Sign;
    const TimelineData::Lane& lane = data_->lanes[indexOf(worker)];
    const double y = middleOf(indexOf(worker) + 1);
    const std::string ink = inkOf(worker);
    nameLane(indexOf(worker) + 1, nameOf(worker), ink);
    forEachSpan(lane.inside, view_, [&](const auto& span, double) {
      box(span.from, span.to, y - 7, 14, "inside " + ink);
    });
    forEachSpan(lane.stalls, view_,
                [&](const auto& span, double) { box(span.from, span.to, y - 7, 14, "stall"); });
    std::array<double, 2> freeFrom{};
    forEachCrowd(lane.dots, view_, [&](auto crowd) {
      const TimelineData::Dot& dot = crowd.front();
      if (crowd.size() > 1 || (!data_->isStepped() && lane.dots.size() > 60)) {
        box(dot.at, crowd.back().at, y - 3, 6, ink);
        return;
      }
      constexpr std::array signs{"●", "○", "◆", "✕", "△"};
      const double x = view_.pixelOf(dot.at);
      const std::string tone = dot.sign == Sign::breaks ? "bad" : "";
      write(x, y, signs.at(static_cast<std::size_t>(dot.sign)),
            "dot centred " + (tone.empty() ? ink : tone));
      const Event& event = data_->run->events[dot.event];
      const std::string fault = dot.sign == Sign::crash ? "crash" : "error";
      const std::string tag = event.isAction() ? tagOf(event) : fault;
      if (!label(x, y + 14, tag, tone, freeFrom[0])) label(x, y - 14, tag, tone, freeFrom[1]);
    });
  }

  void drawGauge() {
    const Gauge& gauge = data_->run->settings.workload->family.gauge;
    const double y = middleOf(lanes_ + 1);
    nameLane(lanes_ + 1, gauge.title, "");
    for (const auto& flags : data_->flags) {
      forEachCrowd(flags, view_, [&](auto crowd) {
        box(crowd.front().at, crowd.back().at, bottom() - 8, 8, "bad flag");
      });
    }
    double freeFrom = 0;
    const TimelineData::Count& last = data_->counts.back();
    const auto show = [&](const TimelineData::Count& count) {
      label(view_.pixelOf(count.at), y, gauge.textOf(count.reading),
            count.reading.wrong ? "halo bad" : "halo", freeFrom);
      freeFrom += data_->isStepped() ? 0 : 30;
    };
    // The last value is the total, so the others leave it room.
    const double room = letterWidth * static_cast<double>(gauge.textOf(last.reading).size() + 1);
    for (const TimelineData::Count& count : data_->counts) {
      if (const double x = view_.pixelOf(count.at);
          x > freeFrom && x + room < view_.pixelOf(last.at))
        show(count);
    }
    freeFrom = 0;
    show(last);
  }

  const TimelineData* data_;
  int lanes_;
  Viewport view_;
  std::string svg_;
};

}  // namespace

std::string timelineSvg(const TimelineData& data) {
  const int hidden = data.run->settings.workers - mostLanes;
  return Drawing(data).finish() +
         (hidden > 0 ? element("p", counted(hidden, "more worker") + " not drawn.", "faint") : "");
}

}  // namespace locklab
