#include "export/course_handout.hpp"

#include "base/language.hpp"
#include "check/taught_locks.hpp"
#include "export/articles.hpp"
#include "export/markup.hpp"
#include "export/page.hpp"
#include "live/runner.hpp"

namespace locklab {
namespace {

Failing halfAt(std::string_view stop) {
  return stop == CoursePlan::matrixStop ? Failing::workers : Failing::servers;
}

class CourseRecorder {
 public:
  CourseRecorder(const ServerProgram& program, const CheckControl& control)
      : program_(&program), control_(&control), runner_(program, std::nullopt), labs_(program) {}

  std::string lesson(const std::string& title, const Scenario& scenario) {
    Recording recording{.lesson = scenario};
    if (scenario.challenge && scenario.schedule.empty())
      askChecker(recording, scenario.challenge->target);
    if (!recording.run)
      recording.run = std::make_shared<const Run>(runner_.run(scenario, control_->stop));
    if (const std::string& failure = recording.run->caveats.failure; !failure.empty())
      shortfalls.push_back(translated("'{}' was cut short: {}", title, failure));
    return lessonArticle(recording);
  }

  std::string matrix(const std::string& title, Failing half) {
    const Settings settings = defaultSettings();
    std::vector<MatrixRow> rows;
    computeMatrix(*program_, settings, taughtLocks(half), std::array{half}, *control_,
                  [&](MatrixRow row) { rows.push_back(std::move(row)); });
    for (const MatrixRow& row : rows) {
      if (std::ranges::count(row.cells, Verdict::inconclusive, &CheckResult::verdict) > 0)
        shortfalls.push_back(translated("'{}' lacks a verdict for {}", title, row.lock->name));
    }
    return matrixArticle(title, settings, rows);
  }

  Names shortfalls;

 private:
  /// A reader cannot play a challenge on a page, so the recording is the checker's solution.
  void askChecker(Recording& recording, InvariantId target) {
    const CheckResult result =
        check(labs_, recording.lesson.settings, recording.lesson.budget, *control_);
    recording.run = result.counterexamples.at(indexOf(target));
    if (recording.run) {
      recording.checkerSays =
          translated("It can be done. The checker found the steps of this recording.");
    } else if (result.statuses.at(indexOf(target)) == Status::holds) {
      recording.checkerSays = translated(
          "It cannot be done. This recording is one ordinary run; the checker searched every "
          "schedule within the challenge's budget, and none reaches the goal.");
    }
  }

  const ServerProgram* program_;
  const CheckControl* control_;
  Runner runner_;
  CheckLabs labs_;
};

std::string contentsArticle(const Course& course, const Names& titles) {
  std::string items;
  for (std::size_t stop = 0; stop < titles.size(); ++stop) {
    items += element(
        "li", fmt::format(R"(<a href="#lesson-{}">{}</a>)", stop + 1, escaped(titles[stop])));
  }
  return fmt::format(
      "<article id=\"contents\">{}{}{}{}</article>\n", pageHeader(course.title, course.summary),
      textIn("p", translated("Each lesson is a recording of a real run on a real Redis. Read its "
                             "question and decide, then step through it.")),
      textIn("h2", translated("Contents")), element("ol", items));
}

}  // namespace

Names stopTitles(const Course& course) {
  Names titles;
  for (auto lesson = course.lessons.begin(); const std::string& stop : course.stops) {
    if (CoursePlan::isMatrix(stop)) {
      titles.push_back(halfAt(stop) == Failing::workers
                           ? translated("What breaks each lock")
                           : translated("What breaks each lock when Redis fails"));
    } else {
      titles.push_back(lesson->title.empty() ? lesson->name : lesson->title);
      ++lesson;
    }
  }
  return titles;
}

CourseHandout courseHandout(const Course& course, const ServerProgram& program,
                            const CheckControl& control,
                            const std::function<void(std::size_t)>& recording) {
  const Names titles = stopTitles(course);
  CourseRecorder recorder(program, control);
  std::string articles = contentsArticle(course, titles);
  auto lesson = course.lessons.begin();
  for (std::size_t index = 0; index < course.stops.size(); ++index) {
    const std::string& stop = course.stops[index];
    if (recording) recording(index);
    try {
      articles +=
          fmt::format("<article id=\"lesson-{}\">{}</article>\n", index + 1,
                      CoursePlan::isMatrix(stop) ? recorder.matrix(titles[index], halfAt(stop))
                                                 : recorder.lesson(titles[index], *lesson++));
    } catch (const InputError& error) {
      throw InputError(translated("the lesson {} cannot be played: {}", stop, error.what()));
    }
    if (control.stop.stop_requested())
      throw LabError(translated("it was stopped before every lesson was recorded"));
  }
  return {htmlPage(course.title, articles, PageKind::course), std::move(recorder.shortfalls)};
}

}  // namespace locklab
