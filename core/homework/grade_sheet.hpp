#pragma once

#include "homework/grader.hpp"

// A whole class's submissions.
namespace locklab {

struct GradeRow {
  std::string file;  ///< From the folder of submissions.
  Grade grade;
};

/// The files in a folder and its subfolders by name, or one file by itself. Throws InputError.
std::vector<std::filesystem::path> submissionsIn(const std::filesystem::path& folder);

/// Grades a few at a time, and hands over the rows in order. Throws LabError.
void gradeEach(const ServerProgram& program, const Assignment& assignment,
               const std::filesystem::path& folder, std::span<const std::filesystem::path> files,
               const CheckControl& control, const std::function<void(GradeRow)>& take);

/// A row for each file and a column for each check. No cell is a formula, a number or a date
/// unless it is a count.
std::string gradesCsv(const Assignment& assignment, std::span<const GradeRow> rows);

}  // namespace locklab
