#include "grade.hpp"

#include <iostream>
#include <nlohmann/json.hpp>

#include "base/language.hpp"
#include "formats/report_json.hpp"
#include "homework/grade_sheet.hpp"
#include "reports.hpp"

namespace locklab::cli {
namespace {

Cell cellOf(GradeResult result) {
  if (result == GradeResult::passed) return {translatedIn("grade", "passed"), Ink::good};
  return {result == GradeResult::failed ? translatedIn("grade", "failed")
                                        : translatedIn("grade", "error"),
          Ink::bad};
}

void printGradeRows(const Terminal& out, std::span<const GradeRow> rows) {
  Table table{{{translated("File"), Ink::faint},
               {translated("Result"), Ink::faint},
               {translated("Checks"), Ink::faint},
               {translated("First check not passed"), Ink::faint}}};
  for (const auto& [file, grade] : rows) {
    const bool isNamed = grade.result() == GradeResult::failed && grade.checks.size() > 1;
    table.push_back({{file},
                     cellOf(grade.result()),
                     {fmt::format("{}/{}", grade.passedCount(), grade.checks.size())},
                     {shortened(isNamed ? grade.firstNotPassed()->title : grade.reason(), 200)}});
  }
  out.table(table);
}

void printGradeInFull(const Terminal& out, const GradeRow& row) {
  printGradeRows(out, {&row, 1});
  if (!row.grade.unreadable.empty()) return;
  Table table;
  for (const CheckGrade& each : row.grade.checks)
    table.push_back({cellOf(each.result), {each.title}});
  out.line();
  out.table(table);
  const CheckGrade* first = row.grade.firstNotPassed();
  if (first == nullptr) return;
  out.line();
  out.paragraph(first->why, Ink::bad);
  if (!first->counterexample) return;
  out.line();
  printRun(out, *first->counterexample, nullptr, false);
}

Json gradesJson(const Assignment& assignment, std::span<const GradeRow> rows) {
  Json json{{"assignment", assignment.name}, {"rows", Json::array()}};
  for (const auto& [file, grade] : rows) {
    Json row{{"file", file}, {"result", nameOf(grade.result())}, {"why", grade.reason()}};
    for (const CheckGrade& each : grade.checks)
      row["checks"].push_back(
          {{"title", each.title}, {"result", nameOf(each.result)}, {"why", each.why}});
    json["rows"].push_back(std::move(row));
  }
  return json;
}

/// The assignment and last time's grades may lie among the submissions.
std::vector<std::filesystem::path> filesToGrade(const Options& options, const std::string& folder) {
  std::vector<std::filesystem::path> files = submissionsIn(folder);
  const auto remove = [&](const std::string& other) {
    return std::erase_if(files, [&](const std::filesystem::path& file) {
      std::error_code ignored;
      return file != folder && std::filesystem::equivalent(file, other, ignored);
    });
  };
  remove(options.subject);
  std::error_code ignored;
  if (std::filesystem::equivalent(folder, options.csv, ignored) ||
      (remove(options.csv) > 0 && !lowered(options.csv).ends_with(".csv"))) {
    throw InputError(translated("cannot write {}: it is one of the submissions", options.csv));
  }
  if (files.empty()) throw InputError(translated("{} has no file to grade", folder));
  return files;
}

}  // namespace

ExitStatus gradeCommand(const Options& options, const std::string& submissions,
                        std::chrono::seconds timeForEach) {
  const Assignment assignment = findAssignment(options.subject);
  const std::vector<std::filesystem::path> files = filesToGrade(options, submissions);
  const bool isOneFile = files.front() == submissions;
  std::vector<GradeRow> rows;
  std::size_t passed = 0;
  gradeEach(options.program, assignment, submissions, files,
            {.mostTime = timeForEach, .stop = options.control.stop}, [&](GradeRow row) {
              if (row.grade.result() == GradeResult::passed) ++passed;
              if (!isOneFile) {
                for (CheckGrade& each : row.grade.checks) each.counterexample.reset();
              }
              rows.push_back(std::move(row));
            });
  if (const Terminal out; options.json) {
    std::cout << jsonText(gradesJson(assignment, rows), 2) << '\n';
  } else {
    out.paragraph(assignment.title, Ink::strong);
    isOneFile ? printGradeInFull(out, rows.front()) : printGradeRows(out, rows);
    if (!isOneFile) out.line(translated("{} of {} passed.", passed, rows.size()));
  }
  if (!options.csv.empty()) writeFile(options.csv, gradesCsv(assignment, rows));
  return passed == rows.size() ? ExitStatus::holds : ExitStatus::violated;
}

void printAssignments() {
  Table table;
  for (const std::string& name : assignmentNames())
    table.push_back({{"  " + name}, {findAssignment(name).title}});
  const Terminal out;
  out.line();
  out.paragraph(translated("Assignments"), Ink::strong);
  out.table(table);
}

}  // namespace locklab::cli
