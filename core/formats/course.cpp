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

std::string openingLesson() {
  return courseFile().root()["opening"].value_or("");
}

Scenario findScenario(std::string_view nameOrPath, const std::filesystem::path& folder) {
  const std::filesystem::path path = folder / nameOrPath;
  if (nameOrPath.find_first_of("/.") != std::string_view::npos) {
    return parseScenario(readFile(path, mostTomlBytes), path);
  }
  Names all;
  for (const auto& [title, names] : courseOutline())
    all.insert(all.end(), names.begin(), names.end());
  return builtInScenario(all[choose("scenario", nameOrPath, all)]);
}

}  // namespace locklab
