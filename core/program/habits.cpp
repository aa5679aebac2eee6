#include "program/habits.hpp"

#include <algorithm>
#include "base/language.hpp"
#include "oracle/times.hpp"
#include "program/scripts.hpp"
#include "redis/command_traits.hpp"
#include "redis/signal_commands.hpp"

namespace locklab {
namespace {

std::vector<Command> commandsIn(const Transcript& transcript) {
  std::vector<Command> commands;
  for (const TimedOutput& step : transcript) {
    for (const SentCommand& sent : step.output.commands) commands.push_back(sent.command);
  }
  return commands;
}

void learnTokens(const Transcript& one, const Transcript& other, TokenPlaces& places) {
  const std::vector<Command> ours = commandsIn(one);
  const std::vector<Command> theirs = commandsIn(other);
  for (std::size_t index = 0; index < std::min(ours.size(), theirs.size()); ++index)
    places.learn(ours[index], theirs[index]);
}

Transcript withPlaceholders(Transcript transcript, const TokenPlaces& places) {
  TokenTable tokens;
  for (TimedOutput& step : transcript) {
    for (SentCommand& sent : step.output.commands)
      sent.command = tokens.withPlaceholders(sent.command, places);
  }
  return transcript;
}

std::string firstDifference(Transcript one, Transcript other, const TokenPlaces& places) {
  one = withPlaceholders(std::move(one), places);
  other = withPlaceholders(std::move(other), places);
  const std::size_t length = std::max(one.size(), other.size());
  one.resize(length);
  other.resize(length);
  const auto [ours, theirs] =
      std::ranges::mismatch(one, other, [](const auto& left, const auto& right) {
        return left.at == right.at && left.output.actsLike(right.output);
      });
  return ours == one.end() ? "" : differenceBetween(*ours, *theirs);
}

std::string actionsIn(const ProgramOutput& output) {
  constexpr std::size_t widest = 100;
  TokenNames names("A");
  Names actions;
  for (const SentCommand& sent : output.commands)
    actions.push_back(names.named(sent.command).brief());
  actions.insert(actions.end(), output.answers.begin(), output.answers.end());
  return actions.empty() ? "—" : shortened(printable(joined(actions, "; ")), widest);
}

/// A process that is replaced by a new one whenever it cannot be brought to an end.
class Performer {
 public:
  Performer(Rehearsal& rehearsal, const StartProcess& start, std::uint64_t seed)
      : rehearsal_(&rehearsal), start_(&start), seed_(seed), process(start(seed)) {}

  Transcript alone() {
    Transcript transcript = rehearsal_->alone(*process);
    outlastsRelease = rehearsal_->await(*process, transcript);
    finish();
    return transcript;
  }
  Transcript against(Performer& holder) {
    Transcript transcript = rehearsal_->against(*process, *holder.process);
    holder.finish();
    finish();
    return transcript;
  }

 private:
  void finish() {
    if (!rehearsal_->finish(*process)) process = (*start_)(seed_);
  }

  Rehearsal* rehearsal_;
  const StartProcess* start_;
  std::uint64_t seed_;

 public:
  std::unique_ptr<TracedProcess> process;
  bool outlastsRelease = false;
};

void noteTraits(const Transcript& transcript, Habits& habits) {
  for (const auto& [at, output] : withPlaceholders(transcript, habits.tokenPlaces)) {
    habits.tellsTimeOfDay = habits.tellsTimeOfDay || holdsTimeOfDay(output);
    for (const std::string& answer : output.answers)
      habits.fences = habits.fences || answer.starts_with("acquired ");
    for (const SentCommand& sent : output.commands) {
      for (std::string& verb : verbsOf(sent.command)) habits.verbs.insert(std::move(verb));
      habits.waitsForSignal =
          habits.waitsForSignal || subscribes(sent.command) || isBlockingPop(sent.command);
    }
  }
}

}  // namespace

bool holdsTimeOfDay(const ProgramOutput& output) {
  return std::ranges::any_of(output.commands, [](const SentCommand& sent) {
    return sent.command.is("TIME") || !timesIn(sent.command.brief(), LabClock::epoch).empty();
  });
}

bool holdsTimeOfDay(const Reply& reply) {
  return !timesIn(reply.asText(), LabClock::epoch).empty();
}

std::string differenceBetween(const TimedOutput& one, const TimedOutput& other) {
  return translated(R"(one process did "{}" at {} ms, and another did "{}" at {} ms)",
                    actionsIn(one.output), one.at.count(), actionsIn(other.output),
                    other.at.count());
}

// The token places stay empty until the end, so the transcripts and the server have real tokens.
std::vector<std::unique_ptr<TracedProcess>> learnHabits(Rehearsal& rehearsal,
                                                        const StartProcess& start, Habits& habits) {
  Performer first(rehearsal, start, usualSeed);
  Performer twin(rehearsal, start, usualSeed);
  Performer stranger(rehearsal, start, usualSeed + 1);
  Performer newcomer(rehearsal, start, usualSeed);
  TokenPlaces places;
  const Transcript alone = first.alone();
  const Transcript twinAlone = twin.alone();
  learnTokens(alone, stranger.alone(), places);
  const Transcript contended = first.against(stranger);
  const Transcript twinContended = twin.against(stranger);
  learnTokens(contended, stranger.against(first), places);

  habits.firstDifference = firstDifference(alone, twinAlone, places);
  if (habits.firstDifference.empty())
    habits.firstDifference = firstDifference(contended, twinContended, places);
  habits.isReusable = habits.firstDifference.empty() &&
                      firstDifference(contended, newcomer.against(stranger), places).empty() &&
                      firstDifference(contended, first.against(stranger), places).empty() &&
                      firstDifference(alone, first.alone(), places).empty();
  try {
    twin.process->beginWorker({});
    twin.process->io().proxy().forgetScripts();
    habits.reloadsScripts =
        commandsIn(rehearsal.alone(*twin.process)).size() >= commandsIn(alone).size();
  } catch (const ProgramError&) {
    habits.reloadsScripts = false;
  }
  habits.outlastsRelease = first.outlastsRelease;
  habits.tokenPlaces = std::move(places);
  noteTraits(alone, habits);
  noteTraits(contended, habits);

  std::vector<std::unique_ptr<TracedProcess>> reusable;
  if (!habits.isReusable) return reusable;
  reusable.push_back(std::move(first.process));
  reusable.push_back(std::move(newcomer.process));
  if (habits.reloadsScripts) reusable.push_back(std::move(twin.process));
  return reusable;
}

}  // namespace locklab
