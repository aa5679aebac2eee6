#pragma once

#include "formats/trace_file.hpp"

namespace locklab {

/// A Step trace as it was recorded, for a lock that cannot be run again. Its events are judged
/// afresh, but no reply is checked. Throws InputError.
Run recordedRun(const Trace& trace);

}  // namespace locklab
