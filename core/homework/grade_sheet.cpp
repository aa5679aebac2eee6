#include "homework/grade_sheet.hpp"

#include <unistd.h>

#include "base/language.hpp"
#include "base/side_by_side.hpp"
#include "export/csv_cell.hpp"
#include "formats/file_kind.hpp"
#include "formats/version.hpp"

namespace locklab {
namespace {

constexpr std::size_t mostSubmissions = 10'000;

std::string readSubmission(const std::filesystem::path& path) {
  // Reading a pipe would never end.
  if (std::error_code ignored; !std::filesystem::is_regular_file(path, ignored))
    throw InputError(translated("{} is not a file that can be read", path.string()));
  return readFile(path, mostTomlBytes);
}

void addSubmissions(const std::filesystem::path& folder,
                    std::vector<std::filesystem::path>& files) {
  for (const std::filesystem::path& entry : entriesOf(folder)) {
    std::error_code ignored;
    if (is_directory(symlink_status(entry, ignored)) && access(entry.c_str(), R_OK | X_OK) == 0) {
      addSubmissions(entry, files);
    } else {
      files.push_back(entry);
    }
    if (files.size() > mostSubmissions)
      throw InputError(translated("the folder has more than {} files", grouped(mostSubmissions)));
  }
}

}  // namespace

std::vector<std::filesystem::path> submissionsIn(const std::filesystem::path& folder) {
  if (std::error_code ignored; std::filesystem::is_regular_file(folder, ignored)) return {folder};
  std::vector<std::filesystem::path> files;
  addSubmissions(folder, files);
  return files;
}

void gradeEach(const ServerProgram& program, const Assignment& assignment,
               const std::filesystem::path& folder, std::span<const std::filesystem::path> files,
               const CheckControl& control, const std::function<void(GradeRow)>& take) {
  const auto gradeOne = [&](Grader& grader, std::size_t index) {
    const std::filesystem::path& path = files[index];
    if (control.stop.stop_requested()) throw LabError(translated("it was stopped"));
    GradeRow row{
        printable((path == folder ? path.filename() : path.lexically_relative(folder)).string()),
        ungraded(assignment)};
    try {
      row.grade = grader.grade(assignment, readSubmission(path), row.file, control);
    } catch (const InputError& error) {
      row.grade.unreadable = printable(error.what());
    }
    return row;
  };
  sideBySide(files.size(), [&] { return Grader(program); }, gradeOne, take);
}

std::string gradesCsv(const Assignment& assignment, std::span<const GradeRow> rows) {
  std::string text =
      "\xEF\xBB\xBF"
      "file,result,passed,checks,first_failed,why";
  for (const CheckGrade& each : ungraded(assignment).checks) text += "," + csvTextCell(each.title);
  for (const auto& [file, grade] : rows) {
    const CheckGrade* first = grade.unreadable.empty() ? grade.firstNotPassed() : nullptr;
    text +=
        fmt::format("\r\n{},{},{},{},{},{}", csvTextCell(file), nameOf(grade.result()),
                    grade.passedCount(), grade.checks.size(),
                    csvTextCell(first != nullptr ? first->title : ""), csvTextCell(grade.reason()));
    for (const CheckGrade& each : grade.checks) text += fmt::format(",{}", nameOf(each.result));
  }
  return text + "\r\n";
}

}  // namespace locklab
