#include "export/frames.hpp"

#include <set>

#include "base/language.hpp"
#include "export/marked_listing.hpp"
#include "export/markup.hpp"
#include "export/page.hpp"
#include "export/page_timeline.hpp"
#include "story/narration.hpp"
#include "story/redis_entries.hpp"
#include "story/wording.hpp"

namespace locklab {
namespace {

constexpr int mostWorkersInAFrame = 12;
constexpr std::size_t mostStepsAsFrames = 300;

/// Where the frames after the first are, in moves for Step and in events for Live. A short stepped
/// run has one for each move; any other for each tenth, its first faults and each first violation.
std::set<std::size_t> frameStops(const TimelineData& whole) {
  constexpr int mostFaults = 10;
  const Run& run = *whole.run;
  const std::size_t length = whole.isStepped() ? run.moves.size() : run.events.size();
  const std::size_t parts = whole.isStepped() && length <= mostStepsAsFrames ? length : 10;
  std::set<std::size_t> stops;
  for (std::size_t part = 1; part <= parts; ++part) stops.insert(length * part / parts);
  const auto stopAfter = [&](std::size_t event) {
    stops.insert(whole.isStepped() ? static_cast<std::size_t>(run.events[event].step) : event + 1);
  };
  for (const TimelineData::Dot& fault : whole.faults | std::views::take(mostFaults))
    stopAfter(fault.event);
  for (const auto& flags : whole.flags) {
    if (!flags.empty()) stopAfter(run.violations[flags.front().violation].event);
  }
  std::erase_if(stops, [&](std::size_t stop) { return stop == 0 || stop > length; });
  return stops;
}

std::string entriesMarkup(const std::string& heading, const std::vector<RedisEntry>& entries) {
  constexpr int mostEntries = 20;
  std::string html = textIn("h2", heading);
  for (const RedisEntry& entry : entries | std::views::take(mostEntries)) {
    std::string parts = entry.name.empty()
                            ? ""
                            : element("div", textIn("code", entry.name) + textIn("b", entry.value));
    if (entry.leaseLeft)
      parts +=
          fmt::format(R"(<i class="lease" style="--left:{:.0f}%"></i>)", *entry.leaseLeft * 100);
    html += element("div", parts + textIn(entry.name.empty() ? "strong" : "small", entry.remark),
                    fmt::format("key {}{}", entry.misDeleted ? "broke" : classOf(entry.writer),
                                entry.changed ? " changed" : ""));
  }
  if (const auto rest = std::ssize(entries) - mostEntries; rest > 0)
    html += textIn("p", translated("and {} more", grouped(rest)), "faint");
  return entries.empty() ? html + textIn("p", translated("(no key)"), "faint") : html;
}

std::string workerMarkup(WorkerId worker, const Moment& moment) {
  const StateWords words = stateOf(worker, moment.scene);
  const auto& last = moment.scene[worker].last;
  return element("div",
                 textIn("b", nameOf(worker)) +
                     element("div", textIn("strong", words.state) + textIn("small", words.why) +
                                        textIn("code", last ? describeInBrief(*last) : "",
                                               moment.brokenBy(worker) ? "bad" : "")),
                 "worker " + classOf(worker));
}

/// What a frame says at its top.
struct FrameWords {
  std::string_view tone;
  std::string headline;
  std::string markup;
};

class FrameMaker {
 public:
  FrameMaker(const Recording& recording, const TimelineData& whole)
      : recording_(&recording),
        run_(recording.run.get()),
        whole_(&whole),
        timeline_(whole),
        code_(run_->settings, mostWorkersInAFrame) {}

  std::string finish() {
    whole_->isStepped() ? addSteps() : addLiveMoments();
    addEnding();
    const auto panel = [](std::string_view name, const std::string& markup) {
      return markup.empty() ? "" : element("section", markup, fmt::format("panel {}", name));
    };
    return fmt::format(
        "<div class=\"player\" data-cursors=\"{}\">\n"
        "<section class=\"narration\" aria-live=\"polite\">{}</section>\n{}{}</div>\n",
        joined(cursors_, " "), words_.markup("div"),
        panel("code", code_.markup()) + panel("redis", redis_.markup("div")) +
            panel("workers", workers_.markup("div")),
        panel("timeline", timeline_.markup() + timelineLegend()));
  }

 private:
  int frame() const { return static_cast<int>(cursors_.size()); }

  /// The panels of a frame come first; this ends it.
  void endFrame(const FrameWords& words, const std::string& place, std::size_t eventCount,
                double position) {
    words_.show(frame(),
                element("div", textIn("small", place) + textIn("h2", words.headline) + words.markup,
                        fmt::format("words {}", words.tone)));
    cursors_.push_back(std::to_string(std::lround(timeline_.show(frame(), eventCount, position))));
  }

  FrameWords opening() const {
    const std::string question = recording_->question();
    std::string advice = translated("Decide, then press Next to see.");
    if (question.empty()) advice = translated("Press Next to follow the run.");
    if (!recording_->checkerSays.empty()) {
      advice = translated(
          "Work out the order of steps on paper, or decide that it cannot be done. Then press Next "
          "to see.");
    }
    return {"asks", question.empty() ? recording_->title() : question,
            textIn("p", advice) +
                textIn("p",
                       translated("The arrow keys step too, and so does a tap on this box or on "
                                  "the timeline."),
                       "faint")};
  }

  FrameWords wordsOn(const Moment& moment) const {
    const std::size_t move = moment.position - 1;
    const std::string say = recording_->lesson.sayAt(*run_, move);
    const std::string sent = section::commands(*run_, moment.firstEvent, moment.endEvent);
    if (moment.violations().empty())
      return {"plain", narrate(*run_, move, moment.before.judgeState), textIn("p", say) + sent};
    const Explanation explanation = explain(run_->events, moment.violations().front());
    return {"breaks", explanation.headline,
            textIn("p", say.empty() ? explanation.sentence : say) + sent};
  }

  FrameWords wordsOnLiveEvent(std::size_t index) const {
    const Event& event = run_->events[index];
    if (const auto broken = run_->violationsIn(index, index + 1); !broken.empty()) {
      const Explanation explanation = explain(run_->events, broken.front());
      return {"breaks", explanation.headline, textIn("p", explanation.sentence)};
    }
    return {"plain", translated("The threads have run for {}.", timeText(wholeMillis(event.at))),
            event.kind == EventKind::fault
                ? textIn("p", translated("A fault strikes: {}.", describe(event)))
                : ""};
  }

  void showData(const FactCounts& facts, drawing::PlotEnd end) {
    constexpr std::size_t mostTilesInEveryFrame = 1000;
    const Settings& settings = run_->settings;
    const Workload& workload = *settings.workload;
    const Reading reading = workload.read(settings, facts);
    const std::string gauge = element(
        "p", textIn("small", translation(workload.family.gauge.title)) +
                 textIn("b", grouped(reading.value), reading.wrong ? "gauge bad" : "gauge") +
                 escaped(workload.remarkOn(settings, facts)));
    redis_.show(frame(), gauge, 2);
    Picture picture = workload.draw(settings, facts);
    std::size_t tiles = 0;
    for (const Picture::Row& row : picture.rows) tiles += row.tiles.size();
    if (tiles > mostTilesInEveryFrame && end.position < whole_->end)
      picture = {.caption = picture.caption, .withPlot = picture.withPlot};
    const bool blank = picture.rows.empty() && !picture.withPlot && picture.remark.empty();
    if (!blank) redis_.show(frame(), section::picture(picture, *whole_, end), 3);
  }

  void showPanels(const Moment& moment) {
    code_.show(frame(), moment);
    redis_.show(frame(), entriesMarkup(translated("Redis holds"), redisEntries(moment)));
    if (const auto replica = replicaEntries(moment); !replica.empty())
      redis_.show(frame(), entriesMarkup(translated("The replica holds"), replica), 1);
    showData(moment.scene.factCounts, {static_cast<double>(moment.position), moment.scene.now});
    for (const WorkerId worker : moment.scene.workerIds() | std::views::take(mostWorkersInAFrame))
      workers_.show(frame(), workerMarkup(worker, moment), indexOf(worker));
  }

  void addSteps() {
    Moment moment(recording_->run, 0);
    showPanels(moment);
    endFrame(opening(), "", moment.endEvent, 0);
    for (const std::size_t stop : frameStops(*whole_)) {
      moment.advanceTo(static_cast<int>(stop));
      showPanels(moment);
      endFrame(wordsOn(moment),
               translated("{} · step {} of {}", timeText(moment.scene.now),
                          grouped(moment.position), grouped(std::ssize(run_->moves))),
               moment.endEvent, moment.position);
    }
    showPanels(moment);
  }

  // Threads do not stand still on a line, and a Live run does not read every key.
  void addLiveMoments() {
    FactCounts facts;
    showData(facts, {0, Instant{}});
    endFrame(opening(), "", 0, 0);
    for (std::size_t applied = 0; const std::size_t stop : frameStops(*whole_)) {
      for (; applied < stop; ++applied) {
        if (run_->events[applied].kind == EventKind::noted) facts.apply(run_->events[applied]);
      }
      const Event& last = run_->events[stop - 1];
      showData(facts, {whole_->positionOf(last), last.at});
      endFrame(wordsOnLiveEvent(stop - 1), timeText(wholeMillis(last.at)), stop,
               whole_->positionOf(last));
    }
    showData(run_->scene.factCounts, {});
  }

  void addEnding() {
    constexpr std::array tones{"held", "breaks", "plain"};
    std::string markup = textIn("p", recording_->question(), "faint");
    for (const std::string& paragraph : recording_->answer())
      markup += textIn("p", paragraph, "answer");
    endFrame({tones.at(static_cast<std::size_t>(run_->verdict())), verdictSentence(*run_),
              markup + section::verdict(*run_)},
             "", run_->events.size(), whole_->end);
  }

  const Recording* recording_;
  const Run* run_;
  const TimelineData* whole_;
  GrowingTimeline timeline_;
  MarkedListing code_;
  Reel words_;
  Reel redis_;
  Reel workers_;
  Names cursors_;  ///< For each frame, its pixel on the timeline.
};

}  // namespace

std::string steppedFrames(const Recording& recording, const TimelineData& whole) {
  return FrameMaker(recording, whole).finish();
}

}  // namespace locklab
