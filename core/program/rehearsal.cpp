#include "program/rehearsal.hpp"

#include <algorithm>
#include "base/language.hpp"
#include "redis/signal_commands.hpp"

namespace locklab {
namespace {

using Kind = ProgramInput::Kind;

constexpr int mostWaitsForAnswer = 50;

void give(TracedProcess& process, const ProgramInput& input, Transcript& transcript) {
  transcript.push_back({input.at, process.give(input)});
}

/// Nobody publishes in a rehearsal, so no server need know of a subscription.
Reply confirmationOf(const Command& command) {
  return {Reply::Kind::array,
          {},
          {{Reply::Kind::string, lowered(command.verb())},
           {Reply::Kind::string, std::string(command.words().back())},
           Reply::ofNumber(subscribes(command) ? 1 : 0)}};
}

}  // namespace

Millis horizonOf(ProgramSettings settings, bool owesAnswer) {
  constexpr Millis beyondTheWait{60'000};
  return 2 * settings.lease + (owesAnswer ? settings.wait + beyondTheWait : Millis{});
}

void Rehearsal::serve(TracedProcess& process, Transcript& transcript) {
  constexpr int mostCommands = 1000;
  for (int served = 0; served < mostCommands; ++served) {
    const auto next = std::ranges::find_if_not(
        process.pending(), [](const SentCommand& sent) { return isBlockingPop(sent.command); });
    if (next == process.pending().end()) return;
    const Reply reply = changesSubscription(next->command)
                            ? confirmationOf(next->command)
                            : server_->ask(next->server, next->command);
    give(process, {Kind::reply, reply, next->id, process.now()}, transcript);
  }
  process.io().fail(
      translated("the program has sent {} commands with no pause. On the lab clock a command takes "
                 "no time, so "
                 "it must sleep between its attempts",
                 mostCommands));
}

void Rehearsal::tell(TracedProcess& process, const std::string& line, Transcript& transcript) {
  give(process, {Kind::line, {Reply::Kind::string, line}, CommandId::none, process.now()},
       transcript);
  serve(process, transcript);
}

bool Rehearsal::await(TracedProcess& process, Transcript& transcript) {
  if (!process.pending().empty()) {
    const SentCommand& pop = process.pending().front();
    const Millis timeout = popTimeoutOf(pop.command);
    // One that would wait for ever loses its connection, which is all that can end its wait.
    const bool endless = timeout == Millis::max();
    give(process,
         {Kind::reply, endless ? Reply::silence() : Reply(), pop.id,
          process.now() + (endless ? Millis{} : timeout), true},
         transcript);
  } else if (auto next =
                 process.runAhead(horizonOf(settings_, !process.io().unanswered().empty()))) {
    transcript.push_back(*std::move(next));
  } else {
    return false;
  }
  serve(process, transcript);
  return true;
}

void Rehearsal::awaitAnswer(TracedProcess& process, int mostWaits, Transcript& transcript) {
  while (!process.io().unanswered().empty() && mostWaits-- > 0 && await(process, transcript)) {
  }
}

Transcript Rehearsal::alone(TracedProcess& process) {
  Transcript transcript;
  server_->clear();
  process.beginWorker({});
  tell(process, "acquire lock", transcript);
  awaitAnswer(process, mostWaitsForAnswer, transcript);
  if (!process.io().proxy().wasReached()) process.io().failForNoAnswer();
  if (process.held().empty()) return transcript;
  give(process, {.at = process.now() + settings_.lease * 3 / 4}, transcript);
  serve(process, transcript);
  tell(process, "release lock", transcript);
  awaitAnswer(process, mostWaitsForAnswer, transcript);
  return transcript;
}

Transcript Rehearsal::against(TracedProcess& process, TracedProcess& holder) {
  constexpr int mostWaits = 3;
  Transcript transcript;
  server_->clear();
  holder.beginWorker({});
  for (int permit = 0; permit < settings_.permits && holder.io().unanswered().empty(); ++permit)
    tell(holder, "acquire lock", transcript);
  transcript.clear();
  process.beginWorker({});
  tell(process, "acquire lock", transcript);
  const auto waitsForEver = [](const SentCommand& sent) {
    return popTimeoutOf(sent.command) == Millis::max();
  };
  if (std::ranges::none_of(process.pending(), waitsForEver))
    awaitAnswer(process, mostWaits, transcript);
  return transcript;
}

bool Rehearsal::finish(TracedProcess& process) {
  Transcript ignored;
  try {
    server_->clear();
    serve(process, ignored);
    constexpr int mostTurns = 20;
    for (int turn = 0; turn < mostTurns; ++turn) {
      if (process.io().unanswered().empty() && !process.held().empty()) {
        tell(process, "release " + process.held().back(), ignored);
      } else if (!await(process, ignored)) {
        return process.io().unanswered().empty() && !process.io().proxy().hasSubscription();
      }
    }
  } catch (const ProgramError&) {
    // It has lost its keys under it, which no run has done to it, so that is not held against it.
    return false;
  }
  return false;
}

}  // namespace locklab
