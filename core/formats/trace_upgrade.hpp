#pragma once

#include "formats/event_json.hpp"
#include "formats/trace_file.hpp"

// Reads a trace of version 1, in which one `amount` stood for a length, a host, a server, a value
// or a flag, and any removal of another worker's key was a mis-delete.
namespace locklab {

/// Throws InputError or a JSON exception.
void respellFromVersion1(Json& event);

/// Adds the events that version 1 left to be inferred, so that the run keeps its verdict.
void upgradeFromVersion1(Trace& trace);

}  // namespace locklab
