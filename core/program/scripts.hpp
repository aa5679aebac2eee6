#pragma once

#include "redis/command.hpp"

namespace locklab {

/// The command's own verb or, for a script, each that it calls, once and in capitals.
Names verbsOf(const Command& command);

/// A script's first comment, or else the commands that it calls: "GET, DEL". Empty for any other
/// command.
std::string scriptNameOf(const Command& command);

}  // namespace locklab
