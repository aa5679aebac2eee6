#include "timeline/comparison.hpp"

namespace locklab {

Comparison::Comparison(std::vector<Run> all, Names labels)
    : runs(std::move(all)),
      names(labels.empty() ? codeNamesOf(runs) : std::move(labels)),
      alignment(runs.front().mode == Mode::step ? std::make_unique<Alignment>(runs, names)
                                                : nullptr),
      totals(totalsTable(runs)) {}

std::vector<std::shared_ptr<TimelineData>> timelinesOf(
    const std::shared_ptr<const Comparison>& comparison) {
  std::vector<std::shared_ptr<TimelineData>> timelines;
  double length = comparison->alignment ? static_cast<double>(comparison->alignment->length()) : 0;
  for (const Run& run : comparison->runs) {
    if (run.mode == Mode::live) length = std::max(length, fractionalMillis(run.scene.now));
  }
  for (const Run& run : comparison->runs) {
    std::vector<double> positions;
    for (int step = 0; comparison->alignment && step <= std::ssize(run.moves); ++step) {
      positions.push_back(
          static_cast<double>(comparison->alignment->positionOf(timelines.size(), step)));
    }
    timelines.push_back(std::make_shared<TimelineData>(std::shared_ptr<const Run>(comparison, &run),
                                                       std::move(positions), length));
    timelines.back()->parting = comparison->partingPosition();
  }
  return timelines;
}

}  // namespace locklab
