#pragma once

#include "judge/run.hpp"

// Short phrases for single events and states. All of it is safe to print.
namespace locklab {

/// "SET lock A NX PX 250 → OK", "stalls", without the worker's name. Empty for an event that is
/// only bookkeeping.
std::string describe(const Event& event);
/// "lowers the stock to 1"
std::string phraseOf(const Note& note);

/// A command and its reply, with a script's name in place of its body.
std::string describeInBrief(const Exchange& exchange);
std::string commandInBrief(const Exchange& exchange);
std::string replyInBrief(const Exchange& exchange);
/// The same with nothing left out.
std::string describeInFull(const Exchange& exchange);

/// A word or two for a command on a timeline: "SET NX", "read 0", "GET = A".
std::string tagOf(const Event& action);

/// "in the critical section", and why it waits if it does.
struct StateWords {
  std::string state;
  std::string why;
};
StateWords stateOf(WorkerId worker, const Scene& scene);

// What `nameOf` spells for files, in the reader's language.
std::string statusText(Status status);
std::string verdictText(Verdict verdict);
std::string modeText(Mode mode);
/// A node's name, role or detail, which events and traces hold in English.
std::string nodeText(std::string_view stored);

/// "251 ms", "12.345 ms"
std::string timeText(Instant instant);

/// "3 workers · lease 250 ms · work 100 ms", and whatever else is off its default.
std::string summaryOf(const Settings& settings);
/// The parts of that summary.
Names settingsInBrief(const Settings& settings);

}  // namespace locklab
