#include "program/traced_process.hpp"

#include <sys/wait.h>
#include <algorithm>

#include "base/language.hpp"
#include "program/same_core.hpp"

namespace locklab {
namespace {

using std::chrono::microseconds;

constexpr Millis oneMs{1};
// Each worker starts on a whole second between this and its double, where a clock in floating point
// rounds alike. Or else "now + 0.1 > deadline" would differ from one worker to the next.
constexpr std::chrono::seconds leastUptime{1 << 22};

}  // namespace

// Each seed has its own uptime, so that a token made from System.nanoTime is seen to be one.
TracedProcess::TracedProcess(const ProgramPlan& plan, ProgramSettings settings,
                             RehearsalServer& server, const TokenPlaces& places, std::uint64_t seed)
    : patience_(plan.patience),
      places_(&places),
      seed_(seed),
      io_(plan, settings, server),
      monotonicAtStart_(leastUptime + std::chrono::minutes(seed % 1000)),
      tracer_(io_.command(),
              {.monotonic = monotonicAtStart_, .wall = LabClock::epoch, .randomState = seed}) {
  io_.started();
}

void TracedProcess::beginWorker(WallClock wall) {
  settle();
  monotonicAtStart_ += std::chrono::ceil<std::chrono::seconds>(now_ + oneMs);
  wall_ = wall;
  lastActive_ = {};
  setTime({});
  settle();
  tracer_.seed(~seed_);
  io_.beginWorker();
}

void TracedProcess::setTime(Millis time) {
  now_ = time;
  tracer_.setClocks(monotonicAtStart_ + time,
                    wall_.atStart + (wall_.standsStill ? Millis{} : time));
}

std::optional<Millis> TracedProcess::nextDeadline() {
  const std::optional<Instant> next = tracer_.nextDeadline();
  if (!next) return std::nullopt;
  return std::max(std::chrono::ceil<Millis>(*next - monotonicAtStart_), now_ + oneMs);
}

/// Serves it until it is idle and none of its timers is due. They run out one at a time, so that
/// its threads do not race.
void TracedProcess::settle() {
  // A runtime's threads wait for each other in naps of microseconds, which take no lab time.
  int naps = 64;
  const auto giveUpAt = std::chrono::steady_clock::now() + patience_;
  for (Instant pause{}; std::chrono::steady_clock::now() < giveUpAt;) {
    const std::optional<int> ending = tracer_.ending();
    const bool wasIdle = tracer_.isIdle();
    if (io_.receive()) {
      pause = {};
      continue;
    }
    if (ending) failForEnding(*ending);
    if (!wasIdle || tracer_.ending()) {
      pause = std::clamp<Instant>(pause * 3 / 2, microseconds(20), oneMs);
      io_.wait(pause);
      continue;
    }
    const Instant left = tracer_.nextDeadline().value_or(Instant::max()) - monotonicAtStart_ - now_;
    if (left >= oneMs || (left > Instant{} && naps-- <= 0)) return;
    tracer_.expireNext();
    pause = {};
  }
  io_.fail(translated(
      "the program has been busy for {} s without waiting for anything. On the lab clock no time "
      "passes while it runs, so it must sleep where it now spins",
      fractionalMillis(patience_) / 1000));
}

void TracedProcess::failForEnding(int status) {
  io_.fail(WIFEXITED(status)
               ? translated("the program exited with status {}, but must keep reading its input",
                            WEXITSTATUS(status))
               : translated("the program was killed by signal {}", WTERMSIG(status)));
}

ProgramOutput TracedProcess::give(const ProgramInput& input) {
  const SameCore sameCore(tracer_);
  for (std::optional<Millis> next;
       !input.afterStall && (next = nextDeadline()) && *next <= input.at;) {
    setTime(*next);
    settle();
  }
  setTime(input.at);
  io_.give(input);
  if (input.kind == ProgramInput::Kind::line) {
    const std::string& line = input.content.text;
    wantedKey_ = line.substr(line.find(' ') + 1);
    const auto hold = std::ranges::find(held_, wantedKey_);
    if (line.starts_with("release") && hold != held_.end()) held_.erase(hold);
  }
  std::erase_if(pending_, [&](const SentCommand& sent) { return sent.id == input.command; });
  settle();
  ProgramOutput output = takeOutput();
  if (input.kind != ProgramInput::Kind::time) lastActive_ = now_;
  return output;
}

ProgramOutput TracedProcess::takeOutput() {
  ProgramOutput output = io_.takeOutput(*places_);
  pending_.insert(pending_.end(), output.commands.begin(), output.commands.end());
  std::erase_if(pending_, [&](const SentCommand& sent) {
    return std::ranges::count(output.abandoned, sent.id) > 0;
  });
  for (const std::string& answer : output.answers) {
    if (answer.starts_with("acquired")) held_.push_back(wantedKey_);
  }
  if (output.acts()) lastActive_ = now_;
  return output;
}

std::optional<Millis> TracedProcess::nextTimer(Millis horizon) {
  const std::optional<Millis> next = nextDeadline();
  if (next && *next <= lastActive_ + horizon) return next;
  if (!io_.unanswered().empty() && pending_.empty() && !io_.proxy().hasSubscription())
    io_.failForNoAnswer();
  return std::nullopt;
}

std::optional<TimedOutput> TracedProcess::runAhead(Millis horizon) {
  const SameCore sameCore(tracer_);
  Names log;
  lastActive_ = now_;
  while (const std::optional<Millis> next = nextTimer(horizon)) {
    setTime(*next);
    settle();
    ProgramOutput output = takeOutput();
    log.insert(log.end(), output.log.begin(), output.log.end());
    if (!output.acts()) continue;
    output.log = std::move(log);
    return TimedOutput{now_, std::move(output)};
  }
  return std::nullopt;
}

}  // namespace locklab
