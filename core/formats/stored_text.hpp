#pragma once

#include <string>
#include <string_view>

namespace locklab {

/// A sentence that Lock Lab wrote into a file in any of its languages, in the reader's. It is
/// recognised by the catalogues. One that they do not know comes back as it is.
std::string retold(std::string_view text);

}  // namespace locklab
