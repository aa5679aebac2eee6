#include "formats/course.hpp"

#include "base/embedded.hpp"
#include "base/language.hpp"
#include "formats/file_kind.hpp"
#include "formats/scenario_file.hpp"
#include "formats/toml_reader.hpp"

namespace locklab {
namespace {

constexpr std::size_t mostCourseStops = 1000;

TomlReader courseFile() {
  return {findEmbedded("scenarios/course.toml").value_or(""), "course.toml"};
}

std::vector<std::pair<std::string, Names>> courseOutline() {
  std::vector<std::pair<std::string, Names>> outline;
  const TomlReader file = courseFile();
  for (const toml::node& node : file.list(file.root().at("chapter"), "chapter")) {
    const toml::table& chapter = file.table(node, "chapter");
    outline.emplace_back(translation(file.text(chapter.at("title"), "title")), Names{});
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
  Scenario lesson =
      parseScenario(findEmbedded("scenarios/" + name + ".toml").value_or(""), name + ".toml");
  const auto translate = [](std::string& text) {
    if (!text.empty()) text = translation(text);
  };
  for (std::string* text : {&lesson.title, &lesson.question, &lesson.conclusion}) translate(*text);
  for (Directive& line : lesson.schedule) translate(line.say);
  if (lesson.challenge) translate(lesson.challenge->goal);
  return lesson;
}

bool isFolder(const std::filesystem::path& path) {
  std::error_code ignored;
  return std::filesystem::is_directory(path, ignored);
}

/// `stop` is as a course file in `folder` has it.
void addStop(Course& course, std::string_view stop, const std::filesystem::path& folder) {
  if (course.stops.size() == mostCourseStops)
    throw InputError(translated("a course may have at most {} lessons", grouped(mostCourseStops)));
  if (CoursePlan::isMatrix(lowered(stop))) {
    course.stops.push_back(lowered(stop));
    return;
  }
  const std::string path = (folder / stop).lexically_normal();
  course.lessons.push_back(findScenario(isPath(stop) ? std::string_view(path) : stop));
  course.stops.push_back(isPath(stop) ? path : course.lessons.back().name);
}

Course courseOfFile(const std::filesystem::path& path) {
  const TomlReader file(readFile(path, mostTomlBytes), path.string());
  const toml::table& root = file.root();
  file.allowOnly(root, {"version", "title", "summary", "lessons"});
  Course course{{.name = path.string(), .title = printable(path.stem().string())}};
  file.withText(root, "title", [&](const auto& text) {
    if (!prose(text).empty()) course.title = prose(text);
  });
  file.withText(root, "summary", [&](const auto& text) { course.summary = prose(text); });
  if (const toml::node* lessons = root.get("lessons")) {
    for (const toml::node& lesson : file.list(*lessons, "lessons")) {
      std::string stop(trimmed(file.text(lesson, "lessons")));
      std::ranges::replace(stop, '\\', '/');  // As Windows writes a path.
      file.at(lesson, [&] { addStop(course, stop, path.parent_path()); });
    }
  }
  if (course.stops.empty())
    throw FileError(path.string(), 1, translated("a course needs a list of lessons"));
  return course;
}

Course courseOfFolder(const std::filesystem::path& folder) {
  if (const auto named = folder / "course.toml"; isCourse(named.string()))
    return courseOfFile(named);
  std::vector<std::filesystem::path> courses;
  std::vector<std::filesystem::path> lessons;
  for (const std::filesystem::path& path : entriesOf(folder)) {
    if (lowered(path.extension().string()) != ".toml" || isFolder(path)) continue;
    const FileKind kind = kindOfFile(readFile(path, mostTomlBytes), path.string());
    if (kind == FileKind::course) courses.push_back(path);
    if (kind == FileKind::scenario) lessons.push_back(path);
  }
  if (courses.size() == 1) return courseOfFile(courses.front());
  if (courses.size() > 1)
    throw InputError(translated("{} has several course files; give one of them", folder.string()));
  if (lessons.empty()) throw InputError(translated("{} has no lesson in it", folder.string()));
  Course course{{.name = folder.string(), .title = printable(folder.filename().string())}};
  for (const std::filesystem::path& lesson : lessons) addStop(course, lesson.string(), {});
  return course;
}

bool isAmongNames(std::string_view name, const Names& names) {
  return std::ranges::count(names, lowered(trimmed(name))) > 0;
}

Names courseNames() {
  Names names;
  for (const CoursePlan& plan : coursePlans()) names.push_back(plan.name);
  return names;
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
    CoursePlan plan{file.text(table.at("name"), "name"),
                    translation(file.text(table.at("title"), "title")),
                    translation(file.text(table.at("summary"), "summary"))};
    for (const CoursePlan& earlier : plans) {
      if (table["follows"].value_or(std::string()) == earlier.name) plan.stops = earlier.stops;
    }
    std::erase(plan.stops, CoursePlan::matrixStop);
    for (const toml::node& stop : file.list(table.at("stops"), "stops"))
      plan.stops.push_back(file.text(stop, "a stop"));
    plans.push_back(std::move(plan));
  }
  plans.push_back({"everything", translated("Every lesson"),
                   translated("The whole library, in order."), lessonNames()});
  return plans;
}

bool isCourse(std::string_view nameOrPath) {
  if (isAmongNames(nameOrPath, courseNames())) return true;
  // A folder may happen to bear a lesson's name.
  if (isFolder(nameOrPath)) return !isAmongNames(nameOrPath, lessonNames());
  std::error_code ignored;
  return std::filesystem::is_regular_file(nameOrPath, ignored) && isPath(nameOrPath) &&
         kindOfFile(readFile(nameOrPath, mostTomlBytes), std::string(nameOrPath)) ==
             FileKind::course;
}

Course findCourse(std::string_view nameOrPath) {
  const Names names = courseNames();
  if (!isAmongNames(nameOrPath, names) && (isPath(nameOrPath) || isFolder(nameOrPath))) {
    std::error_code unreadable;
    const std::filesystem::path path = std::filesystem::canonical(nameOrPath, unreadable);
    if (unreadable)
      throw InputError(translated("cannot read {}: {}", nameOrPath, unreadable.message()));
    return isFolder(path) ? courseOfFolder(path) : courseOfFile(path);
  }
  Course course{coursePlans().at(choose("course", nameOrPath, names))};
  for (const std::string& stop : course.stops) {
    if (!CoursePlan::isMatrix(stop)) course.lessons.push_back(builtInScenario(stop));
  }
  return course;
}

std::string courseText(const CoursePlan& plan, const std::filesystem::path& path) {
  std::string text =
      fmt::format("version = {}\ntitle = {}\n", formatVersion, tomlString(plan.title));
  if (!plan.summary.empty()) text += fmt::format("summary = {}\n", tomlString(plan.summary));
  text += "lessons = [\n";
  const std::filesystem::path folder = std::filesystem::absolute(path).parent_path();
  for (const std::string& stop : plan.stops) {
    std::string named = isPath(stop) ? std::filesystem::proximate(stop, folder).string() : stop;
    if (isPath(stop) && !isPath(named)) named.insert(0, "./");
    text += fmt::format("  {},\n", tomlString(named));
  }
  return text + "]\n";
}

std::string openingLesson() {
  return courseFile().root()["opening"].value_or("");
}

Scenario findScenario(std::string_view nameOrPath, const std::filesystem::path& folder) {
  const std::filesystem::path path = folder / nameOrPath;
  if (isPath(nameOrPath)) {
    return parseScenario(readFile(path, mostTomlBytes), path);
  }
  const Names all = lessonNames();
  return builtInScenario(all[choose("scenario", nameOrPath, all)]);
}

}  // namespace locklab
