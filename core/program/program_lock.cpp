#include "program/program_lock.hpp"

#include "base/language.hpp"
#include "code/workload.hpp"
#include "program/outside_program.hpp"
#include "program/program_client.hpp"
#include "redis/command_traits.hpp"

namespace locklab {
namespace {

class ProgramLock : public Lock {
 public:
  using Lock::Lock;

  Task<bool> attempt() override {
    Task<std::string> asking = client().ask("acquire " + key, Phase::acquire, attempts);
    const std::string answer = co_await asking;
    fence = parseInteger(split(answer, ' ').back()).value_or(0);
    co_return answer.starts_with("acquired");
  }
  Task<> release() override {
    Task<std::string> asking = client().ask("release " + key, Phase::release, attempts);
    co_await asking;
  }

 private:
  ProgramClient& client() {
    if (!me.lockClient) me.lockClient = std::make_unique<ProgramClient>(me);
    return dynamic_cast<ProgramClient&>(*me.lockClient);
  }
};

/// "python3 redis_py.py". It goes into traces and handouts, so it has no folders and no variables.
std::string shortNameOf(std::string_view command) {
  constexpr std::size_t widest = 40;
  Names words;
  for (std::string_view before; const std::string_view word : split(command, ' ')) {
    const bool isClassPath = isAmong(std::exchange(before, word), {"-cp", "-classpath"});
    if (!word.empty() && word.find('=') == std::string_view::npos && !word.starts_with('-') &&
        !isClassPath)
      words.emplace_back(split(word, '/').back());
  }
  return shortened(printable(withoutPassword(joined(words, " "))), widest);
}

LockKind kindOf(std::string name, ProgramPlan plan) {
  LockKind kind{.name = std::move(name),
                .summary = translated("A program, with its own Redis client"),
                .make = [](Worker& me, std::string key) {
                  return std::make_unique<ProgramLock>(me, std::move(key));
                }};
  kind.traits.opaque = true;
  kind.traits.servers = plan.servers;
  kind.program = std::make_shared<OutsideProgram>(std::move(plan));
  return kind;
}

}  // namespace

LockKindPtr programLock(ProgramPlan plan, const Settings& settings) {
  if (trimmed(plan.command).empty()) throw InputError(translated("the program's command is empty"));
  if (plan.servers < 1 || plan.servers > mostLockServers)
    throw InputError(translated("a program can have from 1 to {} servers", mostLockServers));
  std::string name = shortNameOf(plan.command);
  LockKind kind = kindOf(std::move(name), std::move(plan));
  try {
    const Habits habits = kind.program->memoryFor(programSettingsOf(settings)).habits();
    kind.traits.readsClock = habits.tellsTimeOfDay;
    kind.traits.fences = habits.fences;
    kind.traits.waitsForSignal = habits.waitsForSignal;
  } catch (const CannotTrace& error) {
    kind.beyondCheck = error.what();
  }
  return std::make_shared<LockKind>(std::move(kind));
}

LockKindPtr recordedProgram(std::string name, LockTraits traits) {
  LockKind kind = kindOf(std::move(name), {});
  kind.traits = traits;
  kind.traits.opaque = true;
  return std::make_shared<LockKind>(std::move(kind));
}

bool isRecordedProgram(const LockKind& lock) {
  return lock.program && lock.program->isRecorded();
}

bool runsProgram(const Settings& settings) {
  return settings.workload->version.usesLock && settings.lock->program;
}

std::string whyProgramIsBeyondCheck(const Settings& settings, const FaultBudget& budget) {
  const Habits habits = settings.lock->program->memoryFor(programSettingsOf(settings)).habits();
  if (!habits.firstDifference.empty()) {
    return translated(
        "The program does not repeat itself: given the same replies, {}. Turn off its random "
        "jitter or give it a fixed seed (for Node.js, node --random-seed=1), and keep its threads "
        "from racing. Until then, --sample plays random schedules.",
        habits.firstDifference);
  }
  for (const std::string& verb : habits.verbs) {
    if (const std::string why = whyBeyondCheck(verb); !why.empty())
      return translated("This lock cannot be checked: {}.", translation(why));
  }
  if (!habits.reloadsScripts && budget.restarts + budget.failovers > 0) {
    return translated(
        "The program does not load its scripts again when the server has forgotten them, as it "
        "does in a restart or a failover. It would then fail. Let it handle NOSCRIPT.");
  }
  return {};
}

int programRevision(const Settings& settings) {
  return settings.lock->program ? settings.lock->program->revision() : 0;
}

}  // namespace locklab
