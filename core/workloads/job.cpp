#include "workloads/job.hpp"

#include <fmt/format.h>

#include "base/sentences.hpp"
#include "workloads/shown/job.hpp"

namespace locklab::job {

namespace {

class ScheduledJob : public Workload {
 public:
  explicit ScheduledJob(const WorkloadVersion& which)
      : Workload(
            {.name = "job",
             .invariants = {"once-a-period"},
             .parameters = {&period, &skew},
             .facts = {&due, &missed, &ran},
             .gauge = {translatable("Runs"), translatable("runs"), translatable("periods"), ">"},
             .lockStem = "lock:job:",
             .triesOnce = true},
            which) {}

  int idCount(const Settings& settings) const override { return settings.rounds; }
  int roleOf(const Settings& settings, WorkerId worker) const override {
    return settings.hostOf(worker);
  }
  int idOf(const Settings& /*settings*/, int /*role*/, int round) const override {
    return round + 1;
  }

  Reading read(const Settings& /*settings*/, const FactCounts& factCounts) const override {
    return {factCounts[ran].count, factCounts[ran].ones, factCounts[ran].most > 1};
  }

  std::string remarkOn(const Settings& /*settings*/, const FactCounts& factCounts) const override {
    return translatedPlural("in {} period", "in {} periods", factCounts[ran].ones);
  }

  std::string account(const Settings& /*settings*/, const FactCounts& factCounts) const override {
    return translatedPlural("The job ran {} time in {}.", "The job ran {} times in {}.",
                            factCounts[ran].count,
                            translatedPlural("{} period", "{} periods", factCounts[ran].ones));
  }

  std::vector<Measure> measure(const Settings& /*settings*/,
                               const FactCounts& factCounts) const override {
    return {{translatable("runs"), factCounts[ran].count},
            {translatable("extra-runs"), factCounts[ran].count - factCounts[ran].ones}};
  }

  Picture draw(const Settings& settings, const FactCounts& factCounts) const override {
    constexpr int mostNamed = 4;
    Picture picture{translated("Runs of the job"), rowsById(factCounts[ran], translated("period"))};
    Names clocks;
    for (const WorkerId worker : firstWorkers(std::min(settings.workers, mostNamed))) {
      clocks.push_back(fmt::format("{} {} ms", nameOf(worker),
                                   grouped(lagOf(settings, settings.hostOf(worker)).count())));
    }
    picture.remark =
        settings.workers > mostNamed
            ? translated("A tile is a run. Clocks are behind by: {}, …", joinedItems(clocks))
            : translated("A tile is a run. Clocks are behind by: {}.", joinedItems(clocks));
    return picture;
  }
};

}  // namespace

Task<bool> Host::untilDue(Here here) {
  const Millis lag = lagOf(me.settings(), me.identity().role);
  const std::size_t start = me.history().size();
  const Reply now = co_await clock(here);
  const Millis wait = me.startOfRun() + Millis{parameter(period)} * id + lag - Millis{now.number()};
  if (wait.count() < 0) {
    note(missed);
    co_return false;
  }
  co_await rest(wait, here);
  me.summarize(start, [] { return "due"; });
  note(due, lag.count());
  co_return true;
}

Workloads workloads() {
  return workloadsOf<ScheduledJob>({
      {"job-release", translatable("a scheduled job; the lock is released when it ends"),
       makeProgram<Release>, true},
      {"job-min-hold",
       translatable("the lock is held for a minimum time"),
       makeProgram<MinimumHold>,
       true,
       {&leastHold}},
      {"job-period-key",
       translatable("the period is in the key, which is never released"),
       makeProgram<PeriodKey>,
       true,
       {},
       true},
  });
}

}  // namespace locklab::job
