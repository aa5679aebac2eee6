#pragma once

#include "model/directive.hpp"

// The English of schedules and faults. Case and spacing do not matter. All throw InputError.
namespace locklab {

/// "run A until its last release command"
Directive parseDirective(std::string_view text);

/// "stall A for 300 ms before its DEL"
Fault parseFault(std::string_view text);

}  // namespace locklab
