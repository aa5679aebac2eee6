#pragma once

#include "base/text.hpp"

// What the result of a single Redis command depends on, beside the keys' values.
namespace locklab {

enum class TimeUse : std::uint8_t {
  none,
  ttl,    ///< How long a key has left.
  clock,  ///< The time of day.
};

TimeUse timeUseOf(const Names& words);
bool expiresFields(std::string_view verb);
/// Why Check cannot judge a lock that sends it, or empty if it can.
std::string whyBeyondCheck(std::string_view verb);

bool isAmong(std::string_view word, std::initializer_list<std::string_view> words);

}  // namespace locklab
