#include "formats/recorded_run.hpp"

#include <utility>

#include "base/errors.hpp"
#include "base/language.hpp"

namespace locklab {

Run recordedRun(const Trace& trace) {
  Run run(trace.settings, Mode::step);
  const auto appendEventsOf = [&](std::size_t step) {
    while (run.events.size() < trace.events.size() &&
           std::cmp_equal(trace.events[run.events.size()].step, step))
      run.append(trace.events[run.events.size()]);
    return run.events.size();
  };
  run.setUpEnd = appendEventsOf(0);
  bool fits = true;
  for (const Move& move : trace.moves) {
    const std::size_t before = run.events.size();
    const std::size_t end = appendEventsOf(run.moves.size() + 1);
    fits = fits && end > before && indexOf(move.worker) < trace.settings.workers;
    run.moves.push_back({move, end});
  }
  if (!fits || run.events.size() < trace.events.size())
    throw InputError(translated("the trace's events do not follow its moves"));
  run.caveats = trace.caveats;
  run.caveats.notes.push_back(
      translated("This is the trace as it was recorded. The program was not run again."));
  return run;
}

}  // namespace locklab
