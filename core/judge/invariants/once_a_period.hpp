#pragma once

#include "judge/evidence.hpp"
#include "workloads/job.hpp"

namespace locklab {

inline std::optional<Breach> judgeOnceAPeriod(const Past& /*past*/, const Event& event) {
  const Note* note = event.noteOf(job::ran);
  return breachIf(note != nullptr && note->amount > 1);
}

inline Explanation explainOnceAPeriod(const EventLog& log, const Violation& violation) {
  Evidence evidence(log, violation);
  const Event& event = log[violation.event];
  const auto& note = event.as<Note>();
  const std::size_t earlier = evidence.noteOn(job::ran, note.id);
  const WorkerId other = log[earlier].worker;
  const auto left = evidence.latest(other, EventKind::left, earlier);
  const std::string sentence =
      left ? translated("{} ran the job of period {} {} and was done {}, and {} ran it again {}.",
                        nameOf(other), note.id, evidence.at(earlier), evidence.at(*left),
                        nameOf(event.worker), evidence.at(violation.event))
           : translated("{} ran the job of period {} {}, and {} ran it again {}.", nameOf(other),
                        note.id, evidence.at(earlier), nameOf(event.worker),
                        evidence.at(violation.event));
  return evidence.conclude(
      translated("Ran again: {} runs the job of period {} too.", nameOf(event.worker), note.id),
      sentence);
}

inline constexpr Invariant onceAPeriod{
    .name = "once-a-period",
    .title = translatable("One run per period"),
    .failure = translatable("ran twice"),
    .question = translatable("Can the job run twice for one period?"),
    .judge = judgeOnceAPeriod,
    .explain = explainOnceAPeriod};

}  // namespace locklab
