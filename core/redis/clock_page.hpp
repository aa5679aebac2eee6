#pragma once

namespace locklab {

/// The descriptor under which a server inherits the lab clock: one int64 of Unix milliseconds.
constexpr int clockPageFd = 3;

}  // namespace locklab
