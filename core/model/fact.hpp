#pragma once

#include <string_view>

namespace locklab {

/// Something that a workload's code has learnt from a reply, and notes as an event.
struct Fact {
  std::string_view name;    ///< As traces spell it; no two facts share one.
  std::string_view phrase;  ///< What the worker does, with {id} and {n} for the event's numbers.
  bool endsRequest = false;
  bool repeatsCommand = false;  ///< A list of commands and replies says as much without it.
};

}  // namespace locklab
