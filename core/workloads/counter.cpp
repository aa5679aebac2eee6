#include "workloads/counter.hpp"

#include <fmt/format.h>

#include "base/language.hpp"
#include "code/store.hpp"
#include "workloads/skew.hpp"

namespace locklab {

namespace {

template <Task<Outcome> (*Work)(Lock&, int&)>
class CountUp : public Program {
 public:
  using Program::Program;

  Task<> serve() override {
    const std::size_t start = me.history().size();
    int left = me.settings().increments;
    for (int redo = 0; redo <= me.settings().redos; ++redo) {
      me.summarize(start, [&] { return fmt::format("{} {} {}", redo, left, me.acquisitions()); });
      auto lock = lockNamed(me, oneLock);
      Task<Outcome> job = Work(*lock, left);
      Outcome outcome = co_await underLock(*lock, std::move(job), left);
      if (outcome != Outcome::refused) break;
    }
  }

  Task<> audit() override {
    auto lock = lockNamed(me, oneLock);
    Store store(*lock, "counter");
    Reply total = co_await store.read();
    note(counter::audited, total);
  }

  std::vector<Site> innerParts() override {
    int left = 0;
    const auto lock = lockNamed(me, oneLock);
    return {Work(*lock, left).origin(), count(*lock, left).origin()};
  }
};

class Counter : public Workload {
 public:
  explicit Counter(const WorkloadVersion& which)
      : Workload({.name = "counter",
                  .invariants = {"no-lost-update"},
                  .facts = {&counter::written, &counter::audited},
                  .gauge = {translatable("Counter"), translatable("counter"),
                            translatable("acknowledged"), "≠"},
                  .countsUp = true},
                 which) {}

  Reading read(const Settings& /*settings*/, const FactCounts& factCounts) const override {
    const std::int64_t value = factCounts.latest(counter::written, counter::audited).amount;
    const std::int64_t acknowledged = factCounts[counter::written].count;
    return {value, acknowledged, value != acknowledged};
  }

  std::string remarkOn(const Settings& settings, const FactCounts& factCounts) const override {
    return translated("of {} acknowledged", grouped(read(settings, factCounts).bound));
  }

  std::string account(const Settings& settings, const FactCounts& factCounts) const override {
    const Reading reading = read(settings, factCounts);
    return translated(
        "The counter is {} after {}.", grouped(reading.value),
        translatedPlural("{} acknowledged write", "{} acknowledged writes", reading.bound));
  }

  std::vector<Measure> measure(const Settings& settings,
                               const FactCounts& factCounts) const override {
    const Reading reading = read(settings, factCounts);
    return {{translatable("counter"), reading.value},
            {translatable("acknowledged"), reading.bound}};
  }
};

}  // namespace

Workloads counterWorkloads() {
  return workloadsOf<Counter>(
      {{"counter", translatable("read, work, write one more, under the lock"),
        makeProgram<CountUp<count>>, true},
       {"counter-nested", translatable("the same, but the work takes the lock once more"),
        makeProgram<CountUp<countNested>>, true},
       {"counter-skewed",
        translatable("the counter, on hosts whose clocks differ"),
        makeProgram<CountUp<count>>,
        true,
        {&skew}}});
}

}  // namespace locklab
