#pragma once

#include "step_page/marked_code.hpp"

namespace locklab::ui {

/// What a program's card has in place of source code: the latest commands and log lines of some
/// workers, and with a mark the command that each will send next.
MarkedCode programLines(std::span<const WorkerId> workers, const Moment& moment, const Look& look);

}  // namespace locklab::ui
