#include "formats/phrases.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "base/errors.hpp"

namespace locklab {
namespace {

constexpr Millis longestDuration = std::chrono::hours(24);

class Words {
 public:
  explicit Words(std::string_view text) {
    const std::string plain = printable(trimmed(text));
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
    throw InputError(fmt::format(
        "in \"{}\": expected {} {}", shortened(text(), 80), wanted,
        peek().empty() ? "at the end" : fmt::format("where '{}' stands", shortened(peek(), 30))));
  }

  void finish() const {
    if (at_ < words_.size()) expected("nothing more");
  }

  WorkerId worker() {
    const auto named = workerNamed(peek());
    if (!named) expected("a worker's name, such as A,");
    ++at_;
    return *named;
  }

  /// "300 ms", "300ms" or "2 s"
  Millis duration() {
    const std::string_view word = peek();
    const std::size_t digits = std::min(word.find_first_not_of("0123456789"), word.size());
    const std::int64_t number = parseInteger(word.substr(0, digits)).value_or(0);
    const bool apart = digits == word.size() && at_ + 1 < words_.size();
    const std::string unit = lowered(apart ? words_[at_ + 1] : word.substr(digits));
    const int scale = unit == "s" ? 1000 : 1;
    if (number < 1 || number > longestDuration.count() / scale || (unit != "ms" && unit != "s")) {
      expected("a time from 1 ms to a day, such as 300 ms,");
    }
    at_ += apart ? 2 : 1;
    return Millis{number * scale};
  }

 private:
  Names words_;
  std::size_t at_ = 0;
};

int parseOrdinal(Words& words) {
  constexpr std::array names{"first", "second",  "third",  "fourth", "fifth",
                             "sixth", "seventh", "eighth", "ninth",  "tenth"};
  for (int ordinal = 1; const char* name : names) {
    if (words.take(name)) return ordinal;
    ++ordinal;
  }
  return words.take("last") ? Point::last : Point::any;
}

/// "its second acquire command", "its write", "its DEL"
Point parsePoint(Words& words, Point::Side side) {
  if (!words.take("its")) words.expected("a point, such as 'its write',");
  Point point{side, parseOrdinal(words)};
  constexpr std::array phases{"acquire", "work", "release"};
  for (std::size_t phase = 0; phase < phases.size() && !point.phase; ++phase) {
    if (words.take(phases.at(phase))) point.phase = static_cast<Phase>(phase);
  }
  if (!point.phase && point.ordinal == Point::last) words.expected("acquire, work or release");
  if (!point.phase) point.name = words.next("a command's name");
  words.take("command");
  return point;
}

void parseRun(Words& words, Directive& directive) {
  directive.move.worker = words.worker();
  directive.kind = Directive::Kind::runUntil;
  if (words.take("to its end") || words.take("until it ends")) {
    directive.kind = Directive::Kind::runToEnd;
  } else if (words.take("until it is inside")) {
    directive.point.side = Point::Side::inside;
  } else if (words.take("until")) {
    directive.point = parsePoint(words, Point::Side::before);
  } else if (words.take("through")) {
    directive.point = parsePoint(words, Point::Side::after);
  } else {
    words.expected("'until', 'through' or 'to its end'");
  }
}

Move parseMove(Words& words) {
  // In the order of MoveKind; the last two are only there to be suggested.
  const Names verbs{"step", "arrive",  "stall", "resume", "crash",
                    "fail", "advance", "end",   "run",    "wait"};
  Move move{static_cast<MoveKind>(choose("move", words.next("a move"), verbs))};
  if (move.kind == MoveKind::end) {
    words.take("the run");
  } else if (move.kind == MoveKind::advance) {
    words.take("the clock");
    if (words.take("by")) move.duration = words.duration();
  } else {
    move.worker = words.worker();
    if (move.kind == MoveKind::stall && words.take("for")) move.duration = words.duration();
  }
  return move;
}

}  // namespace

Directive parseDirective(std::string_view text) {
  Words words(text);
  Directive directive{.text = words.text()};
  if (words.take("run")) {
    parseRun(words, directive);
  } else if (words.take("wait until")) {
    if (!words.take("the lock expires")) words.expected("'the lock expires'");
    directive.kind = Directive::Kind::waitForExpiry;
  } else if (words.take("wait")) {
    words.take("for");
    directive.kind = Directive::Kind::wait;
    directive.move.duration = words.duration();
  } else {
    directive.move = parseMove(words);
  }
  words.finish();
  return directive;
}

Fault parseFault(std::string_view text) {
  Words words(text);
  Fault fault{.text = words.text()};
  fault.kind =
      static_cast<FaultKind>(choose("fault", words.next("a fault"), {"stall", "crash", "fail"}));
  fault.worker = words.worker();
  if (fault.kind == FaultKind::stall) {
    if (!words.take("for")) words.expected("a length, such as 'for 300 ms',");
    fault.duration = words.duration();
  }
  if (words.take("when it is inside")) {
    fault.point.side = Point::Side::inside;
  } else if (words.take("before")) {
    fault.point = parsePoint(words, Point::Side::before);
  } else if (words.take("after")) {
    fault.point = parsePoint(words, Point::Side::after);
  } else {
    words.expected("'before', 'after' or 'when it is inside'");
  }
  words.finish();
  return fault;
}

}  // namespace locklab
