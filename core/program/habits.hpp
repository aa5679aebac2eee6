#pragma once

#include "program/rehearsal.hpp"

namespace locklab {

/// What rehearsals have shown of a program, with one set of settings.
struct Habits {
  TokenPlaces tokenPlaces;
  /// Where two processes first differed although they were given the same. Empty if none have.
  std::string firstDifference;
  /// A process that has finished acts like a new one, and so can play the next worker.
  bool isReusable = false;
  bool tellsTimeOfDay = false;   ///< Its commands or its replies hold one.
  bool reloadsScripts = true;    ///< It goes on when the server has forgotten them.
  bool outlastsRelease = false;  ///< A timer of its own makes it act when it holds nothing.
  std::set<std::string> verbs;   ///< Those of its scripts too.
  bool fences = false;
  bool waitsForSignal = false;
};

/// Makes a process with that seed, which reads the token places of the habits.
using StartProcess = std::function<std::unique_ptr<TracedProcess>(std::uint64_t seed)>;

/// The seed of every process that plays a worker.
constexpr std::uint64_t usualSeed = 1;

/// Fills `habits` in, and gives the processes that can be used again. Throws LabError.
std::vector<std::unique_ptr<TracedProcess>> learnHabits(Rehearsal& rehearsal,
                                                        const StartProcess& start, Habits& habits);

bool holdsTimeOfDay(const ProgramOutput& output);
bool holdsTimeOfDay(const Reply& reply);
std::string differenceBetween(const TimedOutput& one, const TimedOutput& other);

}  // namespace locklab
