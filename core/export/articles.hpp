#pragma once

#include "check/matrix.hpp"
#include "export/recording.hpp"

// What goes within an <article>, of which a lesson's page has one and a course's many.
namespace locklab {

/// The frames to step through, and the same lesson as a whole, for print.
std::string lessonArticle(const Recording& recording);
std::string matrixArticle(const std::string& title, const Settings& settings,
                          std::span<const MatrixRow> rows);

}  // namespace locklab
