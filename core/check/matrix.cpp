#include "check/matrix.hpp"

#include <algorithm>

#include "base/errors.hpp"
#include "base/side_by_side.hpp"
#include "step/player.hpp"

namespace locklab {

std::span<const MatrixColumn> matrixColumns(Failing failing) {
  constexpr auto asGiven = [](Settings&) {};
  static constexpr std::array ofWorkers{
      MatrixColumn{"calm", translatable("Calm"), translatable("No fault"), {0, 0}, asGiven},
      MatrixColumn{"careless",
                   translatable("Careless caller"),
                   translatable("It unlocks even when it did not win"),
                   {0, 0},
                   [](Settings& settings) { settings.unlock = Unlock::always; }},
      MatrixColumn{"slow",
                   translatable("Slow work"),
                   translatable("The work outlasts the lease"),
                   {0, 0},
                   [](Settings& settings) {
                     settings.work = std::max(settings.work, settings.lease + Millis{50});
                   }},
      MatrixColumn{"stall",
                   translatable("One stall"),
                   translatable("One worker freezes, anywhere and for any time"),
                   {1, 0},
                   asGiven},
      MatrixColumn{"crash",
                   translatable("One crash"),
                   translatable("One worker dies, anywhere"),
                   {0, 1},
                   asGiven},
  };
  static constexpr std::array ofServers{
      MatrixColumn{"restart",
                   translatable("One restart"),
                   translatable("A server restarts with no persistence"),
                   {.stalls = 0, .crashes = 0, .restarts = 1},
                   [](Settings& settings) { settings.persistence = Persistence::none; }},
      MatrixColumn{"eviction",
                   translatable("One eviction"),
                   translatable("A server with allkeys-lru runs short of memory"),
                   {.stalls = 0, .crashes = 0, .evictions = 1},
                   [](Settings& settings) { settings.eviction = Eviction::allkeysLru; }},
      MatrixColumn{"clock-jump",
                   translatable("One clock jump"),
                   translatable("A server's clock leaps past a lease"),
                   {.stalls = 0, .crashes = 0, .clockJumps = 1},
                   asGiven},
      MatrixColumn{"lost-reply",
                   translatable("One lost reply"),
                   translatable("A command runs, and its reply never arrives"),
                   {.stalls = 0, .crashes = 0, .lostReplies = 1},
                   asGiven},
      MatrixColumn{"failover",
                   translatable("One failover"),
                   translatable("Server 1 dies, and a replica that may lag takes over"),
                   {.stalls = 0, .crashes = 0, .failovers = 1},
                   [](Settings& settings) { settings.persistence = Persistence::none; }},
  };
  return failing == Failing::workers ? ofWorkers : ofServers;
}

MatrixRow matrixRow(CheckLabs& labs, Settings settings, const LockKindPtr& lock, Failing failing,
                    const CheckControl& control) {
  if (!settings.workload->version.usesLock) {
    throw InputError(translated("{} takes no lock, so there is no matrix of locks for it",
                                settings.workload->name()));
  }
  settings.lock = lock;
  labs.confirming.warmUp();
  // Each server more multiplies the orders of commands.
  constexpr int mostOnSeveralServers = 3;
  if (lock->traits.servers > 1) settings.workers = std::min(settings.workers, mostOnSeveralServers);
  MatrixRow row{lock, failing, settings.workers};
  for (const MatrixColumn& adversity : matrixColumns(failing)) {
    Settings adverse = settings;
    adversity.impose(adverse);
    row.cells.push_back(check(labs, adverse, adversity.budget, control));
    // An endless script would otherwise cost its timeout in every cell.
    if (row.cells.back().serverFailed) {
      row.cells.resize(matrixColumns(failing).size(), {settings, {0, 0}});
      for (CheckResult& cell : row.cells) {
        if (cell.states == 0 && cell.notes.empty())
          cell.notes = {translated("Not checked, after the failure in an earlier cell.")};
      }
      return row;
    }
  }
  const Run together =
      playScenario(labs.confirming.get(), {.settings = withoutFaults(settings)}, control.stop);
  if (together.caveats.failure.empty()) {
    row.served = std::ranges::count_if(
        together.scene.workers, [](const WorkerView& worker) { return worker.totals.won > 0; });
  } else {
    labs.confirming.discard();
  }
  return row;
}

void computeMatrix(const ServerProgram& program, const Settings& settings,
                   std::span<const LockKindPtr> locks, std::span<const Failing> halves,
                   const CheckControl& control, const std::function<void(MatrixRow)>& take) {
  sideBySide(
      locks.size() * halves.size(), [&] { return CheckLabs(program); },
      [&](CheckLabs& labs, std::size_t index) {
        return matrixRow(labs, settings, locks[index / halves.size()],
                         halves[index % halves.size()], control);
      },
      take);
}

}  // namespace locklab
