#include "formats/phrases.hpp"

#include <algorithm>

#include "base/errors.hpp"
#include "base/language.hpp"
#include "formats/words.hpp"

namespace locklab {
namespace {

int parseOrdinal(Words& words) {
  constexpr std::array names{"first", "second",  "third",  "fourth", "fifth",
                             "sixth", "seventh", "eighth", "ninth",  "tenth"};
  for (int ordinal = 1; const char* name : names) {
    if (words.take(name)) return ordinal;
    ++ordinal;
  }
  return words.take("last") ? Point::last : Point::any;
}

/// "second acquire command", "write", "DEL"
Point parseCommand(Words& words, Point::Side side) {
  Point point{side, parseOrdinal(words)};
  constexpr std::array phases{"acquire", "work", "release"};
  for (std::size_t phase = 0; phase < phases.size() && !point.phase; ++phase) {
    if (words.take(phases.at(phase))) point.phase = static_cast<Phase>(phase);
  }
  if (!point.phase && point.ordinal == Point::last)
    words.expected(translated("acquire, work or release"));
  if (!point.phase) point.name = words.next(translated("a command's name"));
  words.take("command");
  return point;
}

Point parsePoint(Words& words, Point::Side side) {
  if (!words.take("its")) words.expected(translated("a point, such as 'its write',"));
  return parseCommand(words, side);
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
    words.expected(translated("'until', 'through' or 'to its end'"));
  }
}

/// "main task", "background task 2"
TaskId parseTask(Words& words) {
  if (words.take("main task")) return TaskId::main;
  if (!words.take("background task"))
    words.expected(translated("'main task' or 'background task 1'"));
  const std::int64_t number = parseInteger(words.peek()).value_or(0);
  if (number < 1 || number > UINT8_MAX) words.expected(translated("a task's number, such as 1,"));
  words.next(translated("a number"));
  return taskAt(number);
}

void parseWhatFollows(Words& words, Move& move) {
  switch (move.kind) {
    case MoveKind::end:
      words.take("the run");
      break;
    case MoveKind::advance:
      words.take("the clock");
      if (words.take("by")) move.duration = words.duration(longestTtl);
      break;
    case MoveKind::loseReply:
      move.worker = words.owner();
      words.require("reply");
      break;
    case MoveKind::holdUp:
      words.require("up");
      [[fallthrough]];
    case MoveKind::deliver:
      move.worker = words.owner();
      words.require("request");
      break;
    case MoveKind::cut:
    case MoveKind::mend:
      move.worker = words.worker();
      words.require(move.kind == MoveKind::cut ? "from" : "to");
      break;
    case MoveKind::denyScripts:
    case MoveKind::allowScripts:
      words.require("scripts on");
      break;
    default:
      if (!move.isServerFault()) move.worker = words.worker();
      if (move.kind == MoveKind::stall && words.take("for")) move.duration = words.duration();
  }
  if (move.sendsCommand() && words.take("in its")) move.task = parseTask(words);
  if (move.kind == MoveKind::holdUp && words.take("for")) move.duration = words.duration();
  if (move.isServerFault()) move.server = words.server();
  if (move.kind == MoveKind::jump) {
    const int direction = words.take("back") ? -1 : 1;
    words.require("by");
    move.duration = direction * words.duration(longestTtl);
  }
  if ((move.kind == MoveKind::start || move.kind == MoveKind::restart) && words.take("losing")) {
    words.require("its last second");
    move.duration = std::chrono::seconds(1);
  }
}

Move parseMove(Words& words) {
  // Some moves are fixed phrases. The others begin with a verb of their own.
  std::vector<const MoveTraits*> byVerb;
  Names verbs;
  for (const MoveTraits& traits : allMoveTraits()) {
    const bool isPhrase = traits.target == Target::replica || traits.target == Target::cluster;
    if (isPhrase && words.take(traits.spelling)) return {traits.kind};
    const std::string verb(split(traits.spelling, ' ').front());
    if (std::ranges::count(verbs, verb) > 0) continue;
    verbs.push_back(verb);
    byVerb.push_back(isPhrase ? nullptr : &traits);
  }
  verbs.insert(verbs.end(), {"run", "wait"});  // Only to be suggested.
  byVerb.resize(verbs.size());
  const std::string_view verb = words.next(translated("a move"));
  const MoveTraits* traits = byVerb[choose("move", verb, verbs)];
  if (traits == nullptr) words.expected(translated("'migrate the slot' or 'finish the migration'"));
  Move move{traits->kind};
  parseWhatFollows(words, move);
  return move;
}

/// "at 500 ms", "when A is inside", "before A's DEL"
void parseOccasion(Words& words, Fault& fault) {
  if (words.take("at")) {
    if (!words.take("the start") && !words.take("0 ms")) fault.time = words.duration();
  } else if (words.take("when")) {
    fault.worker = words.worker();
    words.require("is inside");
    fault.point.side = Point::Side::inside;
  } else if (const bool before = words.take("before"); before || words.take("after")) {
    fault.worker = words.owner();
    fault.point = parseCommand(words, before ? Point::Side::before : Point::Side::after);
  } else {
    words.expected(translated("'at', 'when', 'before' or 'after'"));
  }
}

}  // namespace

Directive parseDirective(std::string_view text) {
  Words words(text);
  Directive directive{.text = words.text()};
  if (words.take("run")) {
    parseRun(words, directive);
  } else if (words.take("wait until")) {
    words.require("the lock expires");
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
  const Move& move = fault.move = parseMove(words);
  if (!move.isFault()) {
    throw InputError(translated(R"(in "{}": "{}" is a move, but no fault)",
                                shortened(fault.text, 80), textOf(move)));
  }
  if ((move.kind == MoveKind::stall || move.kind == MoveKind::holdUp) && move.duration.count() == 0)
    words.expected(translated("a length, such as 'for 300 ms',"));
  if (!move.isServerFault()) fault.worker = move.worker;
  if (move.isServerFault()) {
    parseOccasion(words, fault);
  } else if (move.kind == MoveKind::loseReply) {
    words.require("to");
    fault.point = parsePoint(words, Point::Side::before);
  } else if (move.kind == MoveKind::holdUp) {
    words.require("at");
    fault.point = parsePoint(words, Point::Side::before);
  } else if (words.take("when it is inside")) {
    fault.point.side = Point::Side::inside;
  } else if (words.take("before")) {
    fault.point = parsePoint(words, Point::Side::before);
  } else if (words.take("after")) {
    fault.point = parsePoint(words, Point::Side::after);
  } else {
    words.expected(translated("'before', 'after' or 'when it is inside'"));
  }
  words.finish();
  return fault;
}

}  // namespace locklab
