#pragma once

#include <span>
#include <string>

#include "base/time.hpp"
#include "model/budget.hpp"
#include "model/ids.hpp"

namespace locklab {

/// What each one is like stands in the table of MoveTraits.
enum class MoveKind : std::uint8_t {
  step,  ///< The worker's next command; it arrives first if it has not yet.
  arrive,
  stall,
  resume,
  crash,
  fail,
  advance,
  end,        ///< Nothing is left to run: read the data, and see whether the lock can still be had.
  loseReply,  ///< A step in which the server runs the command, and the worker hears nothing.
  stop,
  start,
  restart,
  snapshot,
  fill,  ///< Its memory runs short for a moment, and it applies its eviction policy.
  jump,
  cut,  ///< From `worker`.
  mend,
  denyScripts,
  allowScripts,
  cutReplica,
  mendReplica,
  failOver,
  migrateSlot,
  finishMigration,
  holdUp,   ///< A step in which the worker hears nothing, and its command has yet to reach the
            ///< server.
  deliver,  ///< The worker's oldest request that is held up reaches its server.
};

/// What a move is done to.
enum class Target : std::uint8_t {
  worker,
  run,
  server,
  connection,  ///< Between a worker and a server.
  replica,     ///< Server 1 and those that follow it.
  cluster,
};

struct MoveTraits {
  MoveKind kind;
  Target target;
  /// As a schedule has it: {0} is the worker, {1} the server, {2} the duration and {3} the task.
  const char* spelling;
  /// What a fault of the servers does: {0} is the server, {1} a lost second and {2} a jump.
  const char* effect = "";
  /// The count in a budget that must not be 0, if there is one.
  int FaultBudget::* needs = nullptr;
  /// False for a move that only prepares the fault that it `needs`.
  bool spends = true;
  bool killsServer = false;
};

std::span<const MoveTraits> allMoveTraits();
const MoveTraits& traitsOf(MoveKind kind);

struct Move {
  MoveKind kind = MoveKind::step;
  WorkerId worker = WorkerId::nobody;
  /// For a stall, 0 is until resumed, and for a request that is held up, until it is delivered. For
  /// an advance, 0 is to the next timer. For a jump, how far, and for a start or restart, how much
  /// of the append-only file's end is lost.
  Millis duration{};
  ServerId server = ServerId::lock;
  /// Whose command a step sends. With none, a background task that is ready goes first.
  std::optional<TaskId> task;

  Target target() const { return traitsOf(kind).target; }
  bool isServerFault() const { return target() != Target::worker && target() != Target::run; }
  bool isFault() const { return isServerFault() || traitsOf(kind).needs != nullptr; }
  bool sendsCommand() const {
    return kind == MoveKind::step || kind == MoveKind::loseReply || kind == MoveKind::holdUp;
  }
  bool operator==(const Move&) const = default;
};

/// As a schedule spells it: "step A", "advance the clock", "restart server 1".
std::string textOf(const Move& move);

/// What a move on the servers is as a cause: "the restart of server 1".
std::string nounOf(const Move& move);
/// "server 1", in the reader's language; `nameOf` is for files.
std::string serverText(ServerId server);

}  // namespace locklab
