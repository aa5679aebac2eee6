#include "base/language.hpp"
#include "export/articles.hpp"
#include "export/frames.hpp"
#include "export/handout.hpp"
#include "export/markup.hpp"
#include "export/page.hpp"
#include "export/page_timeline.hpp"
#include "export/sections.hpp"
#include "story/narration.hpp"
#include "story/wording.hpp"

namespace locklab {
namespace {

std::string wholeLesson(const Recording& recording, const TimelineData& timeline) {
  const Run& run = *recording.run;
  std::string html = textIn("p", recording.question(), "question") +
                     textIn("h2", translated("The code")) + section::code(run.settings) +
                     textIn("h2", translated("Timeline")) + stillTimeline(timeline) +
                     timelineLegend();
  if (!run.moves.empty())
    html += textIn("h2", translated("Step by step")) + section::narration(run, recording.lesson);
  html +=
      section::picture(run.settings.workload->draw(run.settings, run.scene.factCounts), timeline);
  html += textIn("h2", verdictSentence(run)) + section::verdict(run);
  for (const std::string& paragraph : recording.answer())
    html += textIn("p", paragraph, "question");
  return element("div", html, "whole");
}

}  // namespace

std::string lessonArticle(const Recording& recording) {
  const Run& run = *recording.run;
  const TimelineData timeline(recording.run);
  const std::string origin =
      run.mode == Mode::live
          ? translated("This is a recording of a real run, with real threads on a real Redis.")
          : translated("This is a recording of a real run, one step at a time on a real Redis.");
  return element("header", textIn("h1", recording.title()) + textIn("p", origin, "faint") +
                               textIn("p",
                                      fmt::format("{} · {}", codeNameOf(run.settings),
                                                  summaryOf(run.settings)),
                                      "faint")) +
         steppedFrames(recording, timeline) + wholeLesson(recording, timeline);
}

std::string runHandout(const std::shared_ptr<const Run>& run, const Scenario& scenario) {
  const Recording recording{run, scenario};
  return htmlPage(recording.title(), element("article", lessonArticle(recording)),
                  PageKind::lesson);
}

}  // namespace locklab
