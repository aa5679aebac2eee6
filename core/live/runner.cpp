#include "live/runner.hpp"

#include "base/language.hpp"
#include "base/side_by_side.hpp"
#include "program/program_lock.hpp"
#include "step/player.hpp"
#include "workloads/cache.hpp"

namespace locklab {

namespace {

void doubtIfUntested(Run& run) {
  Caveats& caveats = run.caveats;
  // Step notes nothing but the lines of the schedule and the faults that it could not play.
  bool untested = run.mode == Mode::step && !caveats.notes.empty();
  if (cache::endedBeforeAnyExpiry(run.settings, run.scene.factCounts)) {
    untested = true;
    caveats.notes.push_back(
        translated("It ended before any request met an expired entry. Try more rounds."));
  }
  if (untested) caveats.doubted.set();
}

}  // namespace

Run Runner::run(const Scenario& scenario, const std::stop_token& stop) {
  if (scenario.mode == Mode::step) {
    return untilProgramIsKnown(scenario.settings, [&] {
      Run run = playScenario(lab_.get(), scenario, stop);
      if (!run.caveats.failure.empty()) lab_.discard();
      return run;
    });
  }
  live_.seed = scenario.seed.value_or(0);
  Run run = runLive(scenario.settings, live_, stop);
  if (!scenario.schedule.empty()) {
    run.caveats.notes.push_back(
        translated("Threads run freely in Live, so the scenario's schedule was not used."));
  }
  return run;
}

std::vector<Run> Runner::runEach(const Scenario& scenario, std::span<const Variant> variants,
                                 const std::stop_token& stop) {
  const auto runOne = [&](Runner& runner, std::size_t index) {
    const Variant& variant = variants[index];
    Scenario own = variant.lesson ? *variant.lesson : scenario;
    own.adapt();
    own.settings = variant.appliedTo(own.settings);
    if (std::exchange(own.mode, scenario.mode) != scenario.mode) own.schedule.clear();
    Run run = runner.run(own, stop);
    doubtIfUntested(run);
    return run;
  };
  std::vector<Run> runs;
  if (scenario.mode == Mode::step) {
    sideBySide(
        variants.size(), [&] { return Runner(live_.program, std::nullopt); }, runOne,
        [&](Run run) { runs.push_back(std::move(run)); });
  } else {
    // On the real clock, runs at the same time would slow each other and spoil the comparison.
    while (runs.size() < variants.size()) runs.push_back(runOne(*this, runs.size()));
  }
  return runs;
}

}  // namespace locklab
