#include "live/live_run.hpp"

#include <fmt/format.h>
#include <sys/resource.h>

#include <atomic>
#include <latch>
#include <map>

#include "base/language.hpp"
#include "code/workload.hpp"
#include "engine/solo_runs.hpp"
#include "live/live_worker.hpp"
#include "live/merger.hpp"

namespace locklab {
namespace {

using Clock = LiveWorker::Clock;

/// Lets the lab run lock and workload code of its own before and after the workers.
class LabClient {
 public:
  LabClient(const Settings& settings, const LiveServers& servers)
      : settings_(&settings), servers_(&servers), router_(servers, WorkerId::nobody) {}

  SoloContext soloContext() {
    return {*settings_,
            {.token = randomHex(12), .keyPrefix = servers_->keyPrefix()},
            [this](const Exchange& exchange) {
              Reply reply = router_.ask(exchange);
              hasSent_ = true;
              metTrouble_ = metTrouble_ || reply.failed();
              return reply;
            },
            wallTime(),
            servers_->troubleOf(ServerId::lock)};
  }
  bool hasSent() const { return hasSent_; }
  bool metTrouble() const { return metTrouble_; }

 private:
  const Settings* settings_;
  const LiveServers* servers_;
  Router router_;
  bool hasSent_ = false;
  bool metTrouble_ = false;
};

Settings withResolvedFaults(Settings settings, LiveServers& servers) {
  for (Fault& fault : settings.faults) {
    if (fault.point.ordinal != Point::last) continue;
    LabClient hand(settings, servers);
    setUp(hand.soloContext());
    fault.point = RoundShape(hand.soloContext()).resolved(fault.point);
    servers.clear();
  }
  return settings;
}

/// A crowd of busy threads would otherwise starve Redis and the window of the processor.
void giveWayIfACrowd(std::size_t workers) {
  constexpr std::size_t crowd = 16;
  constexpr int niceness = 10;
  if (workers > crowd)
    setpriority(PRIO_PROCESS, gettid(), getpriority(PRIO_PROCESS, gettid()) + niceness);
}

class LiveRun {
 public:
  LiveRun(const Settings& settings, LiveServers& servers, const LiveOptions& options,
          const EventSink& sink)
      : sink_(&sink),
        servers_(servers),
        settings_(withResolvedFaults(settings, servers_)),
        merger_(settings_, servers_, options.program),
        faultQueue_(options.faultQueue ? options.faultQueue : std::make_shared<FaultQueue>()),
        shared_{servers_, merger_, *faultQueue_, settings.workers},
        hostMutexes_(settings.hosts) {
    for (const WorkerId id : firstWorkers(settings.workers)) {
      workers_.emplace_back(settings_, id, options.seed, shared_,
                            hostMutexes_[settings.hostOf(id)]);
    }
    for (const Fault& fault : settings_.faults) {
      if (fault.worker == WorkerId::nobody) timed_.emplace(fault.time, fault);
    }
  }

  Caveats run(const std::stop_token& stop) {
    const std::stop_callback relay(stop, [this] { stop_.request_stop(); });
    guarded([&] {
      for (LiveWorker& worker : workers_) worker.awaitStart(stop_.get_token());
    });
    runThreads();
    for (const LiveWorker& worker : workers_) fail(worker.failure());
    const bool stopped = failure_.empty() && stop.stop_requested();
    guarded([&] { catchUp(); });
    if (failure_.empty()) guarded([&] { conclude(stopped); });
    if (stopped) fail(translated("it was stopped"));

    Caveats caveats = merger_.caveats();
    caveats.failure = failure_;
    if (caveats.whyNotReplayable.empty()) caveats.whyNotReplayable = own_.whyNotReplayable;
    caveats.doubted |= own_.doubted;
    doubtProgram(settings_, caveats);
    std::ranges::copy(own_.notes, std::back_inserter(caveats.notes));
    for (const LiveWorker& worker : workers_) {
      if (failure_.empty())
        std::ranges::move(worker.missedFaults(), std::back_inserter(caveats.notes));
    }
    for (const auto& [time, missed] : timed_) {
      if (failure_.empty()) caveats.notes.push_back(missedFaultNote(missed));
    }
    return caveats;
  }

 private:
  void runThreads() {
    // Long enough that reading the monitors costs little, short enough for a smooth picture.
    constexpr Millis collectEvery{15};
    std::latch start(1);
    std::atomic<std::size_t> running = 0;

    std::vector<std::jthread> threads;
    try {
      for (LiveWorker& worker : workers_) {
        threads.emplace_back([&] {
          giveWayIfACrowd(workers_.size());
          start.wait();
          worker.run(origin_, stop_.get_token());
          if (!worker.failure().empty()) stop_.request_stop();
          if (--running == 0) faultQueue_->wake();
        });
      }
    } catch (const std::system_error& error) {
      fail(translatedPlural("cannot start {} thread: {}", "cannot start {} threads: {}",
                            settings_.workers, error.what()));
    }
    running = threads.size();
    // As late as can be, since the TTLs that it sets start to run.
    guarded([&] { prepareData(); });
    origin_ = {Clock::now(), wallTime()};
    if (merger_.keys() != nullptr) merger_.keys()->startAt(origin_.wall);
    attend({});
    start.count_down();
    while (running > 0) {
      const Instant untilNext = timed_.empty() ? collectEvery : timed_.begin()->first - now();
      attend(std::min<Instant>(collectEvery, untilNext));
      guarded([&] { deliver(merger_.collect()); });
    }
    for (std::size_t unstarted = threads.size(); unstarted < workers_.size(); ++unstarted) {
      workers_[unstarted].run(origin_, stop_.get_token());
    }
  }

  void prepareData() {
    LabClient client(settings_, servers_);
    deliver(setUp(client.soloContext()));
    if (client.hasSent() && !servers_.keyPrefix().empty())
      own_.whyNotReplayable = translated("its data was set up under key names of that run alone");
    if (settings_.lock->traits.usesScriptCache &&
        (servers_.areBorrowed() || !settings_.faults.empty()))
      own_.whyNotReplayable =
          translated("its replies depend on which scripts the server had loaded before");
  }

  Instant now() const { return Clock::now() - origin_.steady; }

  /// Waits a while for faults, and does them.
  void attend(Instant patience) {
    for (FaultQueue::Order& order : faultQueue_->takeWithin(patience)) {
      guarded([&] { inflict(order.fault); });
      order.done.set_value();
    }
    // Those of one time strike in one go, however long each takes.
    for (const Instant time = now(); !timed_.empty() && timed_.begin()->first <= time;
         timed_.erase(timed_.begin())) {
      guarded([&] { inflict(timed_.begin()->second); });
    }
    guarded([&] { merger_.add(servers_.look(), now()); });
  }

  void inflict(const Fault& fault) {
    if (!failure_.empty()) return;
    if (const std::string objection = servers_.objectionTo(fault.move); !objection.empty()) {
      own_.notes.push_back(missedFaultNote(fault, objection));
      return;
    }
    const std::lock_guard closed(servers_.gate());
    merger_.catchUpAndLeave(servers_.victimOf(fault.move));
    LiveServers::Harm harm = servers_.applyFault(fault.move);
    merger_.catchUpAndLeave(Channel::none);
    merger_.add(std::move(harm.events), now());
    if (harm.revives) merger_.doubtLeftovers();
    revived_ = revived_ || harm.revives;
    if (harm.uncertain)
      merger_.doubtOwners(translated("the replicas held different keys when their primary died"));
  }

  /// The monitors may lag a little behind the replies.
  void catchUp() {
    const auto deadline = Clock::now() + Connection::patience;
    if (!failure_.empty()) merger_.giveUpOrder({});
    do {
      if (Clock::now() > deadline)
        merger_.giveUpOrder(translated("MONITOR did not show every command"));
      deliver(merger_.collect());
    } while (merger_.isBehind());
  }

  void conclude(bool stopped) {
    for (const Move& repair : servers_.repairs()) servers_.applyFault(repair);
    servers_.awaitPrimary();
    LabClient hand(settings_, servers_);
    std::vector<Event> last = audit(hand.soloContext());
    if (!stopped && settings_.workload->version.usesLock && canBeProbed(settings_)) {
      const std::vector<Event> probed = probeAfterTimers(hand);
      last.insert(last.begin(), probed.begin(), probed.end());
      if (const auto missed =
              merger_.keys() != nullptr ? merger_.keys()->probeAtStandstill() : std::nullopt)
        last.insert(last.begin(), *missed);
    }
    for (Event& event : last) event.at = now();
    deliver(std::move(last));
  }

  std::vector<Event> probeAfterTimers(LabClient& hand) {
    const bool renewed = std::ranges::any_of(workers_, &LiveWorker::keepsLock);
    std::set<std::string_view> locks;
    const Names keys = renewed ? Names{} : servers_.runOutTimers();
    for (const std::string& key : keys) {
      const std::string_view ofId = lockOfIdIn(settings_, key);
      if (mayBeLockKey(settings_, key, servers_.keyPrefix()))
        locks.insert(ofId.empty() ? lockKeyName : ofId);
    }
    for (const LiveWorker& worker : workers_) {
      if (worker.keepsLock()) locks.insert(worker.keptLock());
    }
    const bool mutexHeld = std::ranges::any_of(workers_, &LiveWorker::holdsMutex);
    if (locks.empty() && !mutexHeld) return {};
    const bool admitted = !mutexHeld && std::ranges::all_of(locks, [&](std::string_view lock) {
      return acquiresAlone(hand.soloContext(), lock);
    });
    KeyTracker* tracker = merger_.keys();
    // The wall clock cannot be wound past a deadline that is kept in a value, but the lab's can.
    // Nor does one fresh worker show that a semaphore has all of its permits.
    const bool mayYetComeFree =
        (!admitted || settings_.permits > 1) && !settings_.lock->isBuiltIn();
    if (mayYetComeFree && tracker != nullptr && tracker->doubt().empty() && !revived_)
      return tracker->probeAfterTimers(false);
    // A watchdog has ended with its thread, so its lease may have run out since.
    if (mayYetComeFree || hand.metTrouble() || (admitted && renewed)) {
      own_.doubted.set(indexOf(InvariantId::noStuckLock));
      return {};
    }
    return {{EventKind::probed,
             Probe{Probe::When::afterTimers, admitted,
                   tracker != nullptr && !admitted ? tracker->anyOwner() : WorkerId::nobody}}};
  }

  void deliver(std::vector<Event> events) {
    delivered_ += events.size();
    if (delivered_ > Run::mostEvents) {
      fail(translated("the run reached the limit of {} events", grouped(Run::mostEvents)));
    } else if (!events.empty()) {
      (*sink_)(std::move(events));
    }
  }

  template <class Work>
  void guarded(const Work& work) {
    try {
      work();
    } catch (const std::exception& error) {
      fail(causeOf(error));
      merger_.giveUpOrder({});
    }
  }

  void fail(const std::string& why) {
    if (why.empty()) return;
    if (failure_.empty()) failure_ = why;
    stop_.request_stop();
  }

  const EventSink* sink_;
  LiveServers& servers_;
  Settings settings_;
  Merger merger_;
  std::shared_ptr<FaultQueue> faultQueue_;
  LiveShared shared_;
  std::multimap<Millis, Fault> timed_;
  std::deque<HostMutex> hostMutexes_;
  std::deque<LiveWorker> workers_;
  std::stop_source stop_;
  LiveWorker::Origin origin_;
  std::size_t delivered_ = 0;
  bool revived_ = false;  ///< A fault has brought back a key that the merger knows nothing of.
  std::string failure_;
  Caveats own_;  ///< Beside those of the merger.
};

}  // namespace

Caveats streamLive(const Settings& settings, const LiveOptions& options, const EventSink& sink,
                   const std::stop_token& stop) {
  LiveServers servers(settings, options.program, options.redis);
  const auto removeKeys = [&] {
    std::string left = servers.removeOwnKeys();
    if (!left.empty() && options.onKeysLeft) options.onKeysLeft(left);
    return left;
  };
  Caveats caveats;
  try {
    caveats = LiveRun(settings, servers, options, sink).run(stop);
  } catch (const std::exception& error) {
    const std::string left = removeKeys();
    if (left.empty()) throw;
    throw LabError(causeOf(error) + ". " + left);
  }
  if (std::string left = removeKeys(); !left.empty()) caveats.notes.push_back(std::move(left));
  return caveats;
}

Run runLive(const Settings& settings, const LiveOptions& options, const std::stop_token& stop) {
  Run run(settings, Mode::live);
  const auto gather = [&](std::vector<Event> events) {
    for (Event& event : events) run.append(std::move(event));
  };
  run.caveats = streamLive(settings, options, gather, stop);
  return run;
}

}  // namespace locklab
