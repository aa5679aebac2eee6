#pragma once

#include "base/text.hpp"

// Placeholders that a lock file's author meant to be filled in, and that will not be. Each function
// says what is wrong and how to mend it, or is empty.
namespace locklab {

/// "｛key｝", as a Chinese input method types it.
std::string wideBracesIn(std::string_view text, const Names& placeholders);

/// The same, or "{key}" where Lua cannot mean a table by it. `keys` and `args` are the script's.
std::string placeholderInScript(std::string_view lua, const Names& placeholders, const Names& keys,
                                const Names& args);

}  // namespace locklab
