#include "program/live_process.hpp"

#include <algorithm>
#include <csignal>

#include "base/language.hpp"

namespace locklab {
namespace {

template <class Item>
void moveTo(std::vector<Item>& all, std::vector<Item>& more) {
  std::ranges::move(more, std::back_inserter(all));
}

}  // namespace

LiveProcess::LiveProcess(const ProgramPlan& plan, ProgramSettings settings, RehearsalServer& server)
    : patience_(plan.patience + settings.wait),
      lease_(settings.lease),
      io_(plan, settings, server),
      process_(io_.command()) {
  io_.started();
}

void LiveProcess::awaitStart(const std::stop_token& stop) {
  constexpr Millis betweenLooks{5};
  const auto giveUpAt = Clock::now() + patience_;
  for (int asleep = 0; asleep < 2 && !stop.stop_requested() && Clock::now() < giveUpAt;) {
    io_.wait(betweenLooks);
    asleep = !io_.receive() && process_.isAsleep() ? asleep + 1 : 0;
  }
  receive();
}

void LiveProcess::receive() {
  constexpr int mostReads = 64;
  for (int reads = 0; reads < mostReads && io_.receive();) ++reads;
  ProgramOutput more = io_.takeOutput({});
  if (more.acts()) lastActive_ = Clock::now();
  moveTo(untaken_.commands, more.commands);
  moveTo(untaken_.abandoned, more.abandoned);
  moveTo(untaken_.answers, more.answers);
  if (untaken_.log.empty()) untaken_.log = std::move(more.log);
  subscribes_ = more.subscribes;
  if (io_.outputHasEnded())
    io_.fail(translated("the program has ended, but must keep reading its input"));
  if (!io_.unanswered().empty() && Clock::now() > lastActive_ + patience_) io_.failForNoAnswer();
}

bool LiveProcess::awaitAction(Instant longest) {
  const auto until = Clock::now() + longest;
  for (receive(); !untaken_.acts() && Clock::now() < until; receive())
    io_.wait(std::max(Instant{}, until - Clock::now()));
  return untaken_.acts();
}

ProgramOutput LiveProcess::give(const ProgramInput& input) {
  if (input.kind != ProgramInput::Kind::time) lastActive_ = Clock::now();
  io_.give(input);
  // Its next step mostly comes at once, and a run that showed each such wait would be hard to read.
  constexpr Millis prompt{10};
  const bool isAwaited = !io_.unanswered().empty() && !io_.proxy().awaitsReply();
  awaitAction(isAwaited ? prompt : Millis{});
  untaken_.subscribes = subscribes_;
  return std::exchange(untaken_, {});
}

bool LiveProcess::hasGoneQuiet() const {
  return Clock::now() > lastActive_ + lease_;
}

void LiveProcess::stall() {
  process_.signal(SIGSTOP);
}

void LiveProcess::resume() {
  lastActive_ = Clock::now();
  process_.signal(SIGCONT);
}

void LiveProcess::crash() {
  process_.signal(SIGKILL);
}

}  // namespace locklab
