#include "model/move.hpp"

#include <fmt/format.h>

#include "base/language.hpp"

namespace locklab {
namespace {

using Kind = MoveKind;
using Budget = FaultBudget;

constexpr std::array moveTraits{
    MoveTraits{Kind::step, Target::worker, "step {0}{3}"},
    MoveTraits{Kind::arrive, Target::worker, "arrive {0}"},
    MoveTraits{Kind::stall, Target::worker, "stall {0}{2}", "", &Budget::stalls},
    MoveTraits{Kind::resume, Target::worker, "resume {0}"},
    MoveTraits{Kind::crash, Target::worker, "crash {0}", "", &Budget::crashes},
    MoveTraits{Kind::fail, Target::worker, "fail {0}", "", &Budget::errors},
    MoveTraits{Kind::advance, Target::run, "advance the clock{2}"},
    MoveTraits{Kind::end, Target::run, "end the run"},
    MoveTraits{Kind::loseReply, Target::worker, "lose {0}'s reply{3}", "", &Budget::lostReplies},
    MoveTraits{Kind::stop, Target::server, "stop {1}", translatable("{0} is killed"), nullptr, true,
               true},
    MoveTraits{Kind::start, Target::server, "start {1}{2}", translatable("{0} starts again{1}")},
    MoveTraits{Kind::restart, Target::server, "restart {1}{2}",
               translatable("{0} is killed and restarts{1}"), &Budget::restarts, true, true},
    MoveTraits{Kind::snapshot, Target::server, "snapshot {1}", translatable("{0} saves a snapshot"),
               &Budget::restarts, false},
    MoveTraits{Kind::fill, Target::server, "fill {1}", translatable("{0} runs short of memory"),
               &Budget::evictions},
    MoveTraits{Kind::jump, Target::server, "jump {1}{2}",
               translatable("the clock of {0} jumps {2}"), &Budget::clockJumps},
    MoveTraits{Kind::cut, Target::connection, "cut {0} from {1}",
               translatable("is cut off from {0}")},
    MoveTraits{Kind::mend, Target::connection, "mend {0} to {1}",
               translatable("can reach {0} again")},
    MoveTraits{Kind::denyScripts, Target::server, "deny scripts on {1}",
               translatable("{0} no longer lets workers run scripts")},
    MoveTraits{Kind::allowScripts, Target::server, "allow scripts on {1}",
               translatable("{0} lets workers run scripts again")},
    MoveTraits{Kind::cutReplica, Target::replica, "cut the replica",
               translatable("the link to the replica is cut"), &Budget::failovers, false},
    MoveTraits{Kind::mendReplica, Target::replica, "mend the replica",
               translatable("the replica is linked again")},
    MoveTraits{Kind::failOver, Target::replica, "fail over",
               translatable("the primary is killed, for a replica to take over"),
               &Budget::failovers, true, true},
    MoveTraits{Kind::migrateSlot, Target::cluster, "migrate the slot",
               translatable("the lock's slot starts to move to another primary")},
    MoveTraits{Kind::finishMigration, Target::cluster, "finish the migration",
               translatable("the slot has moved")},
    MoveTraits{Kind::holdUp, Target::worker, "hold up {0}'s request{3}{2}", "",
               &Budget::lateRequests},
    MoveTraits{Kind::deliver, Target::worker, "deliver {0}'s request"}};

constexpr bool eachKindHasItsRow() {
  for (std::size_t row = 0; row < moveTraits.size(); ++row) {
    if (moveTraits.at(row).kind != static_cast<Kind>(row)) return false;
  }
  return true;
}
static_assert(eachKindHasItsRow());

}  // namespace

std::span<const MoveTraits> allMoveTraits() {
  return moveTraits;
}

const MoveTraits& traitsOf(MoveKind kind) {
  return moveTraits.at(static_cast<std::size_t>(kind));
}

bool FaultBudget::covers(const Move& move) const {
  const auto needs = traitsOf(move.kind).needs;
  if (needs == nullptr) return !move.isServerFault() || move.kind == Kind::mendReplica;
  // No budget has a clock that is set back, or a lost second of the append-only file.
  const bool plain =
      move.kind == Kind::restart ? move.duration == Millis{} : move.duration >= Millis{};
  return this->*needs > 0 && plain;
}

void FaultBudget::charge(const Move& move) {
  const MoveTraits& traits = traitsOf(move.kind);
  if (traits.needs != nullptr && traits.spends) --(this->*traits.needs);
}

std::string textOf(const Move& move) {
  const auto ms = move.duration.count();
  std::string lasting;
  if (move.kind == Kind::start || move.kind == Kind::restart) {
    lasting = " losing its last second";
  } else {
    lasting = fmt::format("{} {} {} ms", ms < 0 ? " back" : "",
                          move.target() == Target::worker ? "for" : "by", std::abs(ms));
  }
  std::string task;
  if (move.task) {
    task = move.task == TaskId::main
               ? " in its main task"
               : fmt::format(" in its background task {}", indexOf(*move.task));
  }
  return fmt::format(fmt::runtime(traitsOf(move.kind).spelling), nameOf(move.worker),
                     nameOf(move.server), ms == 0 ? "" : lasting, task);
}

std::string serverText(ServerId server) {
  if (holdsLocks(server)) return translated("server {}", std::max<std::size_t>(indexOf(server), 1));
  return server == ServerId::store ? translated("the store") : translated("the replica");
}

std::string nounOf(const Move& move) {
  if (move.kind == Kind::failOver) return translated("the failover");
  const std::string server = serverText(move.server);
  if (move.kind == Kind::fill) return translated("the eviction on {}", server);
  return move.kind == Kind::jump ? translated("the clock jump on {}", server)
                                 : translated("the restart of {}", server);
}

}  // namespace locklab
