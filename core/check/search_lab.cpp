#include "check/search_lab.hpp"

#include "engine/solo_runs.hpp"
#include "judge/invariant.hpp"

namespace locklab {
namespace {

/// Setting up may take thousands of commands, each of them once, so they go straight to the lab.
World worldAfterSetUp(Lab& lab, const Settings& settings, LimitGuard& guard) {
  lab.reset(settingsForAsking(settings));
  setUp({settings,
         {.token = "fresh"},
         [&](const Exchange& exchange) {
           guard.look();
           return lab.ask(WorkerId::nobody, exchange);
         },
         LabClock::epoch});
  const Layout layout = layoutOf(settings);
  World world{.conditions = Conditions(layout)};
  world.inTransit.followsReleases = judgedIn(settings)[indexOf(InvariantId::noMissedWakeUp)];
  world.servers.resize(indexOf(std::ranges::max(layout.servers())) + 1);
  if (layout.persistence == Persistence::rdb) world.snapshots.resize(world.servers.size());
  for (const ServerId server : {ServerId::lock, ServerId::store})
    world[server].keys = readKeyspace(lab.server(server).admin());
  return world;
}

}  // namespace

SearchLab::SearchLab(Lab& lab, const Settings& settings, LimitGuard& limits)
    : guard(limits),
      firstWorld(worldAfterSetUp(lab, settings, limits)),
      oracle(lab, settings, Oracle::Role::owner),
      probe(settings, oracle),
      watch(settings, probe),
      tokens(oracle, settings.workers) {}

}  // namespace locklab
