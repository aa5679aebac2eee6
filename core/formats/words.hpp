#pragma once

#include "base/errors.hpp"
#include "base/language.hpp"
#include "base/text.hpp"
#include "base/time.hpp"
#include "model/ids.hpp"

namespace locklab {

constexpr Millis longestDuration = std::chrono::hours(24);

/// A line of a schedule or a fault, read from left to right. All that it refuses is an InputError.
class Words {
 public:
  explicit Words(std::string_view text) {
    std::string plain = printable(trimmed(text));
    // Word processors curl the apostrophe.
    for (std::size_t at = 0; (at = plain.find("’")) != std::string::npos;)
      plain.replace(at, std::string_view("’").size(), 1, '\'');
    for (const std::string_view word : split(plain, ' ')) {
      if (!word.empty()) words_.emplace_back(word);
    }
  }

  std::string text() const { return joined(words_, " "); }
  std::string_view peek() const { return at_ < words_.size() ? words_[at_] : std::string_view{}; }

  /// Takes the phrase if it comes next.
  bool take(std::string_view phrase) {
    std::size_t at = at_;
    for (const std::string_view word : split(phrase, ' ')) {
      if (at == words_.size() || !sameIgnoringCase(words_[at], word)) return false;
      ++at;
    }
    at_ = at;
    return true;
  }

  std::string_view next(std::string_view wanted) {
    if (at_ == words_.size()) expected(wanted);
    return words_[at_++];
  }

  [[noreturn]] void expected(std::string_view wanted) const {
    const std::string line = shortened(text(), 80);
    throw InputError(peek().empty() ? translated(R"(in "{}": expected {} at the end)", line, wanted)
                                    : translated(R"(in "{}": expected {} where '{}' stands)", line,
                                                 wanted, shortened(peek(), 30)));
  }

  void finish() const {
    if (at_ == words_.size()) return;
    throw InputError(translated(R"(in "{}": expected nothing more where '{}' stands)",
                                shortened(text(), 80), shortened(peek(), 30)));
  }

  WorkerId worker() {
    const auto named = workerNamed(peek());
    if (!named) expected(translated("a worker's name, such as A,"));
    ++at_;
    return *named;
  }

  /// "A's"
  WorkerId owner() {
    const std::string word = lowered(peek());
    const auto named =
        word.ends_with("'s") ? workerNamed(word.substr(0, word.size() - 2)) : std::nullopt;
    if (!named) expected(translated("a worker's, such as A's,"));
    ++at_;
    return *named;
  }

  /// "server 3" or "the server"
  ServerId server() {
    if (take("the server")) return ServerId::lock;
    if (!take("server")) expected(translated("a server, such as 'server 1',"));
    const std::int64_t number = parseInteger(peek()).value_or(0);
    if (number < 1 || number > mostLockServers)
      expected(translated("a server's number from 1 to 5"));
    ++at_;
    return lockServer(static_cast<int>(number));
  }

  void require(std::string_view phrase) {
    if (!take(phrase)) expected(translated("'{}'", phrase));
  }

  /// "300 ms", "300ms" or "2 s"
  Millis duration(Millis longest = longestDuration) {
    const std::string_view word = peek();
    const std::size_t digits = std::min(word.find_first_not_of("0123456789"), word.size());
    const std::int64_t number = parseInteger(word.substr(0, digits)).value_or(0);
    const bool apart = digits == word.size() && at_ + 1 < words_.size();
    const std::string unit = lowered(apart ? words_[at_ + 1] : word.substr(digits));
    const int scale = unit == "s" ? 1000 : 1;
    if (number < 1 || number > longest.count() / scale || (unit != "ms" && unit != "s")) {
      expected(longest == longestDuration
                   ? translated("a time from 1 ms to a day, such as 300 ms,")
                   : translated("a time from 1 ms to 20 years, such as 300 ms,"));
    }
    at_ += apart ? 2 : 1;
    return Millis{number * scale};
  }

 private:
  Names words_;
  std::size_t at_ = 0;
};

}  // namespace locklab
