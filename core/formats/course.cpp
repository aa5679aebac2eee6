#include "formats/course.hpp"

#include "base/embedded.hpp"
#include "formats/scenario_file.hpp"
#include "formats/toml_reader.hpp"

namespace locklab {
namespace {

TomlReader courseFile() {
  return {findEmbedded("scenarios/course.toml").value_or(""), "course.toml"};
}

std::vector<std::pair<std::string, Names>> courseOutline() {
  std::vector<std::pair<std::string, Names>> outline;
  const TomlReader file = courseFile();
  for (const toml::node& node : file.list(file.root().at("chapter"), "chapter")) {
    const toml::table& chapter = file.table(node, "chapter");
    outline.emplace_back(file.text(chapter.at("title"), "title"), Names{});
    for (const toml::node& name : file.list(chapter.at("lessons"), "lessons")) {
      outline.back().second.push_back(file.text(name, "a lesson"));
    }
  }
  return outline;
}

Names lessonNames() {
  Names all;
  for (const auto& [title, names] : courseOutline())
    all.insert(all.end(), names.begin(), names.end());
  return all;
}

Scenario builtInScenario(const std::string& name) {
  return parseScenario(findEmbedded("scenarios/" + name + ".toml").value_or(""), name + ".toml");
}

}  // namespace

std::vector<Chapter> course() {
  std::vector<Chapter> chapters;
  for (const auto& [title, names] : courseOutline()) {
    chapters.push_back({title});
    for (const std::string& name : names) chapters.back().lessons.push_back(builtInScenario(name));
  }
  return chapters;
}

std::vector<CoursePlan> coursePlans() {
  std::vector<CoursePlan> plans;
  const TomlReader file(findEmbedded("assets/courses.toml").value_or(""), "courses.toml");
  for (const toml::node& node : file.list(file.root().at("course"), "course")) {
    const toml::table& table = file.table(node, "course");
    CoursePlan plan{file.text(table.at("name"), "name"), file.text(table.at("title"), "title"),
                    file.text(table.at("summary"), "summary")};
    for (const CoursePlan& earlier : plans) {
      if (table["follows"].value_or(std::string()) == earlier.name) plan.stops = earlier.stops;
    }
    std::erase(plan.stops, CoursePlan::matrixStop);
    for (const toml::node& stop : file.list(table.at("stops"), "stops"))
      plan.stops.push_back(file.text(stop, "a stop"));
    plans.push_back(std::move(plan));
  }
  plans.push_back({"everything", "Every lesson", "The whole library, in order.", lessonNames()});
  return plans;
}

std::string openingLesson() {
  return courseFile().root()["opening"].value_or("");
}

Scenario findScenario(std::string_view nameOrPath, const std::filesystem::path& folder) {
  const std::filesystem::path path = folder / nameOrPath;
  if (nameOrPath.find_first_of("/.") != std::string_view::npos) {
    return parseScenario(readFile(path, mostTomlBytes), path);
  }
  const Names all = lessonNames();
  return builtInScenario(all[choose("scenario", nameOrPath, all)]);
}

}  // namespace locklab
