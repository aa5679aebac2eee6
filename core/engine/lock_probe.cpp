#include "engine/lock_probe.hpp"

#include <set>

#include "code/workload.hpp"
#include "engine/solo_runs.hpp"
#include "oracle/times.hpp"

namespace locklab {

std::string LockKeys::fingerprint() const {
  std::string text = lockName;
  for (const OnServer& server : servers) appendFingerprint(text += '|', server.keys);
  return text;
}

Admission OracleProbe::attempt(LockKeys& state) {
  // On a connection that no worker has.
  constexpr WorkerId fresh = workerAt(seatCount);
  // Those that the question leaves out are empty.
  while (std::ssize(state.servers) < layoutOf(*settings_).lockServers)
    state.servers.push_back(
        {lockServer(static_cast<int>(state.servers.size()) + 1), {}, state.workerClock});
  std::map<ServerId, ServerState> servers;
  for (LockKeys::OnServer& server : state.servers) servers[server.id].keys = std::move(server.keys);
  const auto ask = [&](const Exchange& exchange) {
    ServerState& server = servers.at(exchange.server);
    return oracle_
        ->run(
            server,
            {.now = state.on(exchange.server).clock, .worker = fresh, .command = exchange.command})
        .reply;
  };
  Admission admission = Admission::error;
  try {
    const SoloContext context{*settings_, identity_, ask, LabClock::epoch + state.workerClock};
    admission = acquiresAlone(context, state.lockName) ? Admission::admitted : Admission::refused;
  } catch (const RefusedCommand&) {
    admission = Admission::error;
  }
  for (LockKeys::OnServer& server : state.servers) server.keys = std::move(servers[server.id].keys);
  return admission;
}

void OracleProbe::wait(LockKeys& state, Millis time) {
  for (LockKeys::OnServer& server : state.servers) {
    if (hasTtl(server.keys))
      server.keys = oracle_->answer({.state = {server.keys}, .elapsed = time}).after.keys;
    server.clock += time;
  }
  state.workerClock += time;
}

std::vector<Millis> momentsOf(const LockKeys& state, Millis lease) {
  constexpr Millis ms{1};
  constexpr Millis second{1000};
  std::set<Millis> moments{Millis{}};
  for (const LockKeys::OnServer& server : state.servers) {
    const Millis now = LabClock::epoch + server.clock;
    for (const KeyState& key : server.keys) {
      if (key.ttl) moments.insert({*key.ttl, *key.ttl + ms});
    }
    // It may be a deadline, or the time from which the lease counts.
    for (const Millis time : timesIn(server.keys, now)) {
      for (const Millis later : {Millis{}, ms, second, lease, lease + ms, lease + second})
        moments.insert(std::max(Millis{}, time + later - now));
    }
  }
  moments.insert(*moments.rbegin() + farFuture);
  return {moments.begin(), moments.end()};
}

}  // namespace locklab
