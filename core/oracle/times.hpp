#pragma once

#include "redis/keyspace.hpp"

namespace locklab {

/// Longer than any lease, and than any deadline that is not written out.
constexpr Millis farFuture = std::chrono::days(400);

/// Each number in a text, with or without a fraction.
std::vector<double> numbersIn(std::string_view text);

/// With "#" in place of each run of `leastDigits` digits or more.
std::string withoutNumbers(std::string_view text, std::size_t leastDigits);

/// The Unix times that a text may spell, in seconds, milliseconds or microseconds: those of its
/// numbers that fall within some years of `unixNow`.
std::vector<Millis> timesIn(std::string_view text, Millis unixNow);
std::vector<Millis> timesIn(const Keyspace& keys, Millis unixNow);

}  // namespace locklab
