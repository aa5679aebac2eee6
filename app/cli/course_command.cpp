#include "course_command.hpp"

#include <iostream>
#include <nlohmann/json.hpp>

#include "base/files.hpp"
#include "base/language.hpp"
#include "export/course_handout.hpp"
#include "formats/event_json.hpp"
#include "outputs.hpp"
#include "terminal.hpp"

namespace locklab::cli {
namespace {

void listCourses(const Options& options) {
  Json json;
  Table table;
  for (const CoursePlan& plan : coursePlans()) {
    json["courses"].push_back({{"name", plan.name}, {"title", plan.title}});
    table.push_back({{plan.name}, {plan.title}});
  }
  if (options.json) {
    std::cout << jsonText(json, 2) << '\n';
  } else {
    Terminal().table(table);
  }
}

void refuseOptionsOfOneRun(const Options& options) {
  const bool changesTheRun = !options.settings.empty() || !options.faults.empty() ||
                             !options.allowed.empty() || options.seed || options.live ||
                             options.step || options.redisUrl;
  if (!changesTheRun && !options.html.empty() &&
      (options.trace + options.mermaid + options.csv).empty())
    return;
  throw InputError(
      translated("{} is a course: give --html FILE and no settings, or run one of its lessons",
                 options.subject));
}

}  // namespace

bool isAboutCourse(const Options& options) {
  return options.action == Action::course ||
         (options.action == Action::run && !options.subject.empty() && isCourse(options.subject));
}

ExitStatus courseCommand(const Options& options) {
  if (options.action == Action::run) refuseOptionsOfOneRun(options);
  if (options.subject.empty()) {
    if (!options.html.empty())
      throw InputError(translated("name the course to save: a built-in one, a file or a folder"));
    listCourses(options);
    return ExitStatus::holds;
  }
  const Course chosen = findCourse(options.subject);
  Names inputs = chosen.stops;
  inputs.push_back(chosen.name);
  checkOutputs(options, inputs);

  const Names titles = stopTitles(chosen);
  const Terminal out;
  Json json{{"title", chosen.title}};
  if (!options.json) out.paragraph(printable(chosen.title), Ink::strong);
  const auto announce = [&](std::size_t stop) {
    json["lessons"].push_back({{"name", chosen.stops[stop]}, {"title", titles[stop]}});
    if (!options.json) out.line(fmt::format("{:>4}  {}", stop + 1, printable(titles[stop])));
    std::cout.flush();
  };
  CourseHandout handout;
  if (options.html.empty()) {
    for (std::size_t stop = 0; stop < titles.size(); ++stop) announce(stop);
  } else {
    handout = courseHandout(chosen, options.program, options.control, announce);
    writeFile(options.html, handout.html);
    if (!options.json) out.line(translated("The course is saved as {}.", printable(options.html)));
  }
  if (options.json) std::cout << jsonText(json, 2) << '\n';
  for (const std::string& shortfall : handout.shortfalls)
    std::cerr << "locklab-cli: " << printable(shortfall) << '\n';
  // Lessons break invariants on purpose, so only a missing verdict is a failure.
  return handout.shortfalls.empty() ? ExitStatus::holds : ExitStatus::noVerdict;
}

}  // namespace locklab::cli
