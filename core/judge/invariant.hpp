#pragma once

#include <bitset>
#include <span>
#include <vector>

#include "judge/judge_state.hpp"
#include "model/settings.hpp"

namespace locklab {

/// What an invariant saw at the event that broke it.
struct Breach {
  WorkerId other = WorkerId::nobody;  ///< The second worker concerned, if there is one.
  std::int64_t count = 0;
};

inline std::optional<Breach> breachIf(bool broken) {
  return broken ? std::optional(Breach{}) : std::nullopt;
}

/// A place in the list of invariants. Only those of the locks need a name here.
enum class InvariantId : std::uint8_t {
  mutualExclusion = 0,
  noMisDelete = 1,
  noStuckLock = 3,
  noLeftoverLock = 4,
  noMissedWakeUp = 12
};
using InvariantSet = std::bitset<mostInvariants>;

constexpr std::size_t indexOf(InvariantId id) {
  return static_cast<std::size_t>(id);
}

/// As opposed to one of a workload's data.
constexpr bool isOfLock(InvariantId id) {
  return id == InvariantId::mutualExclusion || id == InvariantId::noMisDelete ||
         id == InvariantId::noStuckLock || id == InvariantId::noLeftoverLock ||
         id == InvariantId::noMissedWakeUp;
}

struct Violation {
  InvariantId invariant = InvariantId::mutualExclusion;
  std::size_t event = 0;
  Breach breach;
};

struct Explanation {
  std::string headline;
  std::string sentence;
  std::vector<std::size_t> events;  ///< Those that the sentence speaks of.
};

/// All that an invariant can see of earlier events. Both are in the judge's state, and so in the
/// checker's state; a judge is a plain function, and has nowhere else to keep anything.
struct Past {
  const JudgeState& judgeState;
  InvariantMemory& memory;
};

struct Invariant {
  InvariantId id{};
  std::string_view name;
  std::string_view title;
  std::string_view failure;   ///< What goes wrong, in a word or two.
  std::string_view question;  ///< What a check asks.
  std::optional<Breach> (*judge)(const Past& past, const Event& event);
  Explanation (*explain)(const EventLog& log, const Violation& violation);
};

/// In the order of InvariantId.
std::span<const Invariant> invariants();

inline const Invariant& invariant(InvariantId id) {
  return invariants()[indexOf(id)];
}

inline Explanation explain(const EventLog& log, const Violation& violation) {
  return invariant(violation.invariant).explain(log, violation);
}

/// Those that a run is judged by: the lock's, if it takes one, and its workload's.
InvariantSet judgedIn(const Settings& settings);
std::vector<Invariant> invariantsIn(InvariantSet set);
inline std::vector<Invariant> invariantsOf(const Settings& settings) {
  return invariantsIn(judgedIn(settings));
}

Names namesOf(InvariantSet set);
/// Throws InputError.
InvariantId invariantNamed(std::string_view name);

/// Judges an event and enters it in the judge's state. Every mode's verdicts come through here.
template <class OnBreach>
void judgeEvent(InvariantSet judged, JudgeState& judgeState, const Event& event,
                const OnBreach& onBreach) {
  for (const Invariant& rule : invariants()) {
    if (!judged[indexOf(rule.id)]) continue;
    const Past past{judgeState, judgeState.memories.at(indexOf(rule.id))};
    if (const auto breach = rule.judge(past, event)) onBreach(rule.id, *breach);
  }
  judgeState.apply(event);
}

}  // namespace locklab
