#pragma once

#include <QString>

#include "check/matrix.hpp"

namespace locklab::ui {

/// What a lock gains and loses against another, read from their checked cells alone.
QString gainsOf(const MatrixRow& row, const MatrixRow& base);

}  // namespace locklab::ui
