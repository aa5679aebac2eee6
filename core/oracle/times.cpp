#include "oracle/times.hpp"

#include <charconv>
#include <cmath>

namespace locklab {

std::vector<double> numbersIn(std::string_view text) {
  std::vector<double> numbers;
  for (std::size_t at = 0; (at = text.find_first_of("0123456789", at)) != std::string_view::npos;) {
    double number = 0;
    const auto [end, error] = std::from_chars(text.data() + at, text.data() + text.size(), number);
    if (error == std::errc{}) numbers.push_back(number);
    at = end - text.data();
  }
  return numbers;
}

std::string withoutNumbers(std::string_view text, std::size_t leastDigits) {
  std::string result;
  while (!text.empty()) {
    const std::size_t digits = std::min(text.find_first_not_of("0123456789"), text.size());
    const std::size_t length = std::max<std::size_t>(digits, 1);
    result += digits >= leastDigits ? "#" : text.substr(0, length);
    text.remove_prefix(length);
  }
  return result;
}

std::vector<Millis> timesIn(std::string_view text, Millis unixNow) {
  std::vector<Millis> times;
  for (const double number : numbersIn(text)) {
    for (const double ms : {number * 1000, number, number / 1000}) {
      if (std::abs(ms - static_cast<double>(unixNow.count())) <
          static_cast<double>(longestTtl.count()) / 2)
        times.emplace_back(std::llround(std::floor(ms)));
    }
  }
  return times;
}

std::vector<Millis> timesIn(const Keyspace& keys, Millis unixNow) {
  std::string text;
  for (const KeyState& key : keys) text += key.name + " " + joined(key.items, " ") + " ";
  return timesIn(text, unixNow);
}

}  // namespace locklab
