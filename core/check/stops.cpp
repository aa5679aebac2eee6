#include "check/stops.hpp"

#include <fmt/format.h>

#include "code/lock.hpp"
#include "oracle/times.hpp"

namespace locklab {
namespace {

constexpr Millis oneMs{1};

/// Adds the first wait of each new behaviour between two waits whose behaviours differ.
template <class BehaviourAfter>
void bisect(Millis early, const std::string& before, Millis late, const std::string& after,
            const BehaviourAfter& behaviourAfter, std::set<Millis>& found) {
  constexpr std::size_t mostThresholds = 16;
  if (before == after || found.size() >= mostThresholds) return;
  if (late - early == oneMs) {
    found.insert(late);
    return;
  }
  const Millis middle = early + (late - early) / 2;
  const std::string between = behaviourAfter(middle);
  bisect(early, before, middle, between, behaviourAfter, found);
  bisect(middle, between, late, after, behaviourAfter, found);
}

/// Each number in a command may be a length of time, in seconds or in milliseconds.
std::set<Millis> lengthsIn(const std::string& commands, Millis lease) {
  std::set<Millis> lengths{Millis{}, lease, 2 * lease, Millis{1000}};
  for (int quarter = 1; quarter < 4; ++quarter) lengths.insert(lease * quarter / 4);
  for (const double number : numbersIn(commands)) {
    for (const double ms : {number, number * 1000}) {
      if (number > 2 && ms < static_cast<double>(farFuture.count()))
        lengths.emplace(std::llround(ms));
    }
  }
  return lengths;
}

/// Just past each time in the lock's keys, which may be a deadline or the start of a lease.
Stops deadlinesIn(const World& world, Millis lease) {
  Stops stops;
  const Millis unixNow = LabClock::epoch + world.now;
  for (int number = 1; number <= world.conditions.layout.lockServers; ++number) {
    for (const Millis time : timesIn(world[lockServer(number)].keys, unixNow)) {
      const Millis wait = (time > unixNow ? time : time + lease) - unixNow + oneMs;
      if (wait >= oneMs) stops.thresholds.insert(wait);
    }
  }
  return stops;
}

}  // namespace

/// One worker's main task, alone, up to its next sleep or the end of its acquire, work or release.
class StopFinder::Trial : public Environment {
 public:
  Trial(const StopFinder& owner, World world, const WorkerState& state, WorkerId seat, Millis wait)
      : world_(std::move(world)),
        servers_(*owner.lab_, *owner.settings_, owner.reductions_, world_),
        process_(*owner.graph_, seat, state.node) {
    constexpr int mostCommands = 32;
    if (!owner.reductions_.relativeTime) world_.now += wait;
    for (ServerState& server : world_.servers) {
      for (KeyState& key : server.keys)
        key.ttl = key.ttl ? std::optional(*key.ttl - wait) : std::nullopt;
    }
    if (!state.node) process_.start(state.symmetryClass);
    if (state.node && process_.request(TaskId::main)->sleeps()) process_.resume(TaskId::main, {});
    settle(process_, *this);
    for (int sent = 0; !over_ && sent < mostCommands; ++sent) {
      const Request* request = process_.request(TaskId::main);
      if (request == nullptr || request->kind != Request::Kind::command) break;
      performRequest(process_, TaskId::main, *this);
    }
  }

  TimeUse timeUse() const { return readsClock_ ? TimeUse::clock : servers_.timeUse(); }
  /// Which events it made, and what it left in the keys.
  const std::string& behaviour() const { return behaviour_; }
  const std::string& commands() const { return commands_; }

  Delivery send(const Exchange& exchange) override {
    auto [reply, edits] = servers_.send(process_.id(), exchange);
    commands_ += exchange.command.text() + " ";
    for (const ServerEdit& change : edits) {
      const auto& key = change.edit.after;
      behaviour_ +=
          change.edit.name() + (key ? joined(key->items, " ") + (key->ttl ? "+" : "=") : "-");
    }
    return {std::move(reply)};
  }
  void record(Event event) override {
    // In letters, as numbers are left out of the comparison.
    behaviour_ += fmt::format("{}:{}:{} ", nameOf(workerAt(static_cast<std::size_t>(event.kind))),
                              nameOf(workerAt(event.site.line)),
                              event.fact() != nullptr ? event.fact()->name : "");
    over_ = over_ || (!commands_.empty() &&
                      (event.kind == EventKind::entered || event.kind == EventKind::left ||
                       event.kind == EventKind::released));
  }
  Millis unixTime() override {
    servers_.rely(TimeUse::clock);
    readsClock_ = true;
    return LabClock::epoch + world_.now;
  }
  void startTimer(Millis /*duration*/) override {}
  bool stopTimer() override { return true; }

 private:
  World world_;
  RememberedServers servers_;
  GraphProcess process_;
  std::string behaviour_;
  std::string commands_;
  bool readsClock_ = false;
  bool over_ = false;
};

const Stops& StopFinder::stopsOf(const World& world, const WorkerState& state, WorkerId seat) {
  std::string key =
      fmt::format("{} {} {} {}", indexOf(state.symmetryClass), indexOf(seat),
                  state.node ? static_cast<std::int64_t>(*state.node) : -1, world.now.count());
  for (const ServerId server : world.conditions.layout.servers()) {
    // A worker that is about to acquire cannot see the data before it is inside.
    if (server == ServerId::store && !hasTtl(world[server].keys)) continue;
    world[server].appendFingerprint(key += std::to_string(world.conditions[server].skew.count()));
  }
  const auto known = known_.find(key);
  return known != known_.end() ? known->second : known_[key] = find(world, state, seat);
}

Stops StopFinder::find(const World& world, const WorkerState& state, WorkerId seat) {
  // Each trial of a program at a new moment takes a process. Only a newcomer that does not tell the
  // time of day acts the same at every moment, given the same replies.
  if (settings_->lock->program && (state.node || settings_->lock->traits.readsClock))
    return deadlinesIn(world, settings_->lease);
  const Trial now(*this, world, state, seat, {});
  if (now.timeUse() == TimeUse::none) return {};
  const auto exactly = [&](Millis wait) {
    return Trial(*this, world, state, seat, wait).behaviour();
  };
  const auto roughly = [&](Millis wait) { return withoutNumbers(exactly(wait), 1); };
  Stops stops;
  std::pair last(Millis{}, withoutNumbers(now.behaviour(), 1));
  for (const Millis wait : samplesFor(world, now)) {
    std::pair next(wait, roughly(wait));
    bisect(last.first, last.second, next.first, next.second, roughly, stops.thresholds);
    last = std::move(next);
  }
  if (!findsTicks_ || now.timeUse() != TimeUse::clock) return stops;

  // A time that is rounded stays the same for a while.
  Millis same{};
  Millis other = oneMs;
  const Millis horizon = std::min<Millis>(last.first, std::chrono::hours(25));
  while (other <= horizon && exactly(other) == now.behaviour())
    same = std::exchange(other, 4 * other);
  if (same < horizon && other > horizon) {
    if (exactly(horizon) == now.behaviour()) return stops;
    other = horizon;
  }
  while (other <= horizon && other - same > oneMs) {
    const Millis middle = same + (other - same) / 2;
    (exactly(middle) == now.behaviour() ? same : other) = middle;
  }
  if (other <= horizon) stops.tick = other;
  return stops;
}

std::set<Millis> StopFinder::samplesFor(const World& world, const Trial& now) const {
  const std::set<Millis> lengths = lengthsIn(now.commands(), settings_->lease);
  std::set<Millis> waits;
  Millis latest = -world.now;
  for (const ServerId server : world.conditions.layout.servers()) {
    const Millis unixNow = LabClock::epoch + world.now + world.conditions[server].skew;
    const Keyspace& keys = world[server].keys;
    for (const KeyState& key : keys) {
      if (!key.ttl) continue;
      const Millis ttl = *key.ttl;
      for (const Millis length : lengths)
        waits.insert({ttl - length - oneMs, ttl - length, ttl - length + oneMs});
    }
    for (const Millis time :
         now.timeUse() == TimeUse::clock ? timesIn(keys, unixNow) : std::vector<Millis>{}) {
      latest = std::max(latest, time - unixNow);
      waits.insert(time - unixNow);
      for (const Millis length : lengths)
        waits.insert({time - unixNow + length + oneMs, time - unixNow - length + oneMs});
    }
  }
  const Millis horizon =
      world.nextExpiry().value_or(now.timeUse() == TimeUse::clock ? latest + farFuture : oneMs) -
      oneMs;
  waits.insert(horizon);
  std::erase_if(waits, [&](Millis wait) { return wait < oneMs || wait > horizon; });
  return waits;
}

}  // namespace locklab
