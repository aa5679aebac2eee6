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
      io_(plan, settings, server),
      process_(io_.command()) {
  io_.started();
}

void LiveProcess::awaitStart(const std::stop_token& stop) {
  awaitSleep(patience_, false, stop);
}

void LiveProcess::awaitSleep(Instant longest, bool orActs, const std::stop_token& stop) {
  constexpr Instant longestPause = Millis{5};
  const auto until = Clock::now() + longest;
  Instant pause = std::chrono::microseconds(100);
  for (int asleep = 0; asleep < 2 && !stop.stop_requested() && Clock::now() < until;) {
    if (asleep == 0) io_.wait(std::exchange(pause, std::min(2 * pause, longestPause)));
    const bool wasBusy = io_.receive();
    receive();
    if (orActs && untaken_.acts()) return;
    asleep = !wasBusy && process_.isAsleep() ? asleep + 1 : 0;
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
  receive();
  // The time that it takes to think is no wait, and must not look like a pause between attempts.
  constexpr Millis thinking{1000};
  if (!io_.unanswered().empty() && !io_.proxy().awaitsReply()) awaitSleep(thinking, true);
  // It may answer first, and send its last commands just afterwards.
  constexpr Millis afterthought{10};
  if (!untaken_.answers.empty() && !untaken_.answers.back().starts_with("acquired"))
    awaitSleep(afterthought, false);
  untaken_.subscribes = subscribes_;
  return std::exchange(untaken_, {});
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
