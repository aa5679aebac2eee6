#pragma once

#include <QString>
#include <vector>

#include "common/look.hpp"

namespace locklab::ui {

/// A colour for each character of a line of Java, C++, Lua or a lock file.
std::vector<QColor> syntaxColors(const QString& line, const Look& look);

/// Where each row of a line starts, if no row may be longer than `columns`. Rows after the first
/// are indented by `hangingIndent`.
std::vector<int> rowStarts(const QString& line, int columns);
int hangingIndent(const QString& line, int columns);

}  // namespace locklab::ui
