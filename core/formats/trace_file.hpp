#pragma once

#include <filesystem>
#include <utility>

#include "judge/run.hpp"

namespace locklab {

/// What a trace file says happened. Nothing in it is trusted until it has been replayed.
struct Trace {
  Settings settings;
  Mode mode = Mode::step;
  std::vector<Move> moves;
  EventLog events;
  Caveats caveats;
};

std::string traceText(const Run& run);

/// Throws InputError.
Trace parseTrace(std::string_view text, const std::string& fileName);
Trace readTrace(const std::filesystem::path& path);

}  // namespace locklab
