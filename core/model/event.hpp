#pragma once

#include <deque>
#include <memory>
#include <variant>

#include "model/fact.hpp"
#include "model/ids.hpp"
#include "model/move.hpp"
#include "redis/keyspace.hpp"

namespace locklab {

/// The part of its round that a worker is in.
enum class Phase : std::uint8_t {
  acquire,
  work,
  release,
  idle,   ///< It waits for its next request.
  renew,  ///< That of a background task, such as a watchdog.
};
constexpr std::size_t phaseCount = static_cast<std::size_t>(Phase::renew) + 1;

/// A line of compiled source, or of a lock file, in which case `file` is null.
struct Site {
  const char* file = nullptr;
  int line = 0;
};

/// A command and its reply.
struct Exchange {
  /// Why a command that was sent has no reply yet.
  enum class Pending : std::uint8_t {
    no,
    blocked,  ///< It is a blocking pop, and waits on the server.
    heldUp,   ///< It is still on its way, and its worker has stopped waiting for it.
  };

  ServerId server = ServerId::lock;
  Command command;
  std::string label;  ///< What the command is for ("read"), where its verb does not say so.
  Reply reply;
  bool oneOfSeveral = false;  ///< The lock has several servers, so it matters which this is.
  bool replyLost = false;     ///< The server sent `reply`, but the worker never heard it.
  Pending pending = Pending::no;

  std::string_view name() const { return label.empty() ? command.verb() : label; }
  bool operator==(const Exchange&) const = default;
};

/// After each kind stands its payload, if it has one.
enum class EventKind : std::uint8_t {
  // What a worker does.
  arrived,
  began,          ///< LockName: it starts to acquire.
  poised,         ///< Step only. Exchange, if what it does next is to send one.
  command,        ///< Exchange
  slept,          ///< Millis
  awaitsMutex,    ///< Host
  mutexLocked,    ///< Host
  mutexUnlocked,  ///< Host
  won,            ///< LockName: an acquire has succeeded, nested or before the worker knows it.
  entered,        ///< LockName: its critical section begins.
  refused,        ///< The store turned its write down.
  left,           ///< LockName: its critical section ends.
  gaveUp,
  released,  ///< LockName: it has done all that it will do with that lock in this round.
  finished,
  taskSlept,  ///< Millis: a background task sleeps.
  taskEnded,
  lingers,    ///< Its work is done, but a background task is still running.
  noted,      ///< Note. The lab notes facts too, before and after the run.
  blocked,    ///< Millis, if there is a limit: a task waits for a message, or in a blocking pop.
  unblocked,  ///< Its wait is over. Exchange, if it is about to get what a blocking pop has taken.
  received,   ///< Exchange: the outcome of its wait. None if no message came in time.
  logged,     ///< LogLine: a program has printed something.
  // What is done to a worker.
  signalled,  ///< Exchange: a message, or the answer to its blocking pop, is on its way to it.
  ranLate,    ///< Exchange: a request of its that was held up has reached the server.
  stalled,    ///< Millis; with 0 until it is resumed.
  resumed,
  crashed,
  failed,  ///< An error is raised in its work.
  // What becomes of a key. Each has a KeyChange.
  lockCreated,      ///< An acquire wrote a lock key that was not there.
  lockOverwritten,  ///< An acquire wrote to a lock key that was there.
  keyChanged,
  keyRemoved,
  keyExpired,
  keyLost,  ///< To the latest `fault`.
  // What the lab does and finds.
  holdTaken,      ///< HoldLoss
  fault,          ///< Move
  nodeSeen,       ///< Node
  clockAdvanced,  ///< Millis
  probed,         ///< Probe
  ended,          ///< The run is over.
};

struct LockName {
  std::string text;
  int permits = 1;  ///< Where a worker enters: how many may be inside at once.
};

struct LogLine {
  std::string text;
};

/// Whose mutex it is, from 0.
struct Host {
  int number = 0;
};

struct Note {
  const Fact* fact = nullptr;
  int id = 0;  ///< The user, period, buyer or cache key that it is about.
  std::int64_t amount = 0;
};

/// The members of a key that a change has touched: see membersOf.
struct MemberChanges {
  Names added;
  Names rewritten;
  Names removed;
  bool operator==(const MemberChanges&) const = default;
};

struct KeyChange {
  ServerId server = ServerId::lock;
  std::shared_ptr<const KeyState> key;  ///< As it is now, or as it was when it went.
  /// Null where the event's kind says it all: a string was created or overwritten, or has gone.
  std::shared_ptr<const MemberChanges> members;
};

/// The worker's last command has taken away what `owner`'s acquire wrote, while that still kept
/// others out.
struct HoldLoss {
  enum class How : std::uint8_t { deleted, overwritten, shortened };

  WorkerId owner = WorkerId::nobody;
  How how = How::deleted;
  bool unlessItWins = false;  ///< It was part of an attempt to acquire, which may yet succeed.
  ServerId server = ServerId::lock;
  std::string key;
};

/// Whether a fresh worker could acquire.
struct Probe {
  enum class When : std::uint8_t {
    afterTimers,   ///< At the end of the run, once every timer has run.
    atRest,        ///< At once, while nobody is using the lock.
    whileTrying,   ///< However long it kept trying, after the holder had ended.
    whileWaiting,  ///< At once, after a release, while all who want the lock wait for a signal.
  };

  When when = When::afterTimers;
  bool admitted = false;
  WorkerId holder = WorkerId::nobody;  ///< Who wrote what kept it out, if that is known.
  WorkerId waiter = WorkerId::nobody;  ///< One of those who wait, if any do.
  bool ofSemaphore = false;  ///< It was asked whether fresh workers could take every permit.
};

/// A process of a Sentinel or Cluster group.
struct Node {
  int number = 0;
  std::shared_ptr<const KeyState> view;  ///< Its name, its role as `type`, and more as `items`.
};

using Payload = std::variant<std::monostate, std::shared_ptr<const Exchange>, Millis, LockName,
                             Host, Note, KeyChange, HoldLoss, Probe, Node, Move, LogLine>;

/// The one record that every mode yields and everything else reads.
struct Event {
  EventKind kind = EventKind::arrived;
  Payload payload;
  WorkerId worker = WorkerId::nobody;
  Phase phase = Phase::acquire;
  TaskId task = TaskId::main;
  int step = 0;  ///< The move that made it, from 1; 0 in Live.
  Instant at{};
  Site site;

  static Event of(const Move& fault) { return {EventKind::fault, fault, fault.worker}; }

  /// Throws if its kind has another payload.
  template <class Kind>
  const Kind& as() const {
    return std::get<Kind>(payload);
  }
  /// Null if it has another payload.
  template <class Kind>
  const Kind* find() const {
    return std::get_if<Kind>(&payload);
  }
  /// Each is null where the event has none.
  const Exchange* exchange() const {
    const auto* shared = find<std::shared_ptr<const Exchange>>();
    return shared != nullptr ? shared->get() : nullptr;
  }
  const Fact* fact() const { return find<Note>() != nullptr ? as<Note>().fact : nullptr; }
  /// Null unless it notes that very fact.
  const Note* noteOf(const Fact& wanted) const {
    return fact() == &wanted ? find<Note>() : nullptr;
  }

  // For an event that is about a key.
  const KeyState& key() const { return *as<KeyChange>().key; }
  ServerId keyServer() const { return as<KeyChange>().server; }

  bool isAboutKey() const { return find<KeyChange>() != nullptr; }
  bool removesKey() const {
    return kind == EventKind::keyRemoved || kind == EventKind::keyExpired ||
           kind == EventKind::keyLost;
  }
  bool writesLock() const {
    return kind == EventKind::lockCreated || kind == EventKind::lockOverwritten;
  }
  /// An attempt to acquire is over, and has not succeeded.
  bool endsFailedAttempt() const {
    return kind == EventKind::gaveUp ||
           ((kind == EventKind::slept || kind == EventKind::blocked) && phase == Phase::acquire);
  }
  /// A server has run a worker's command, or it was at least sent.
  bool isCommand() const { return kind == EventKind::command || kind == EventKind::ranLate; }
  /// A command, the same thing done to a host's mutex, or the delivery of a signal.
  bool isAction() const {
    return isCommand() || kind == EventKind::mutexLocked || kind == EventKind::mutexUnlocked ||
           (kind == EventKind::received && exchange() != nullptr);
  }
};

/// A deque, so that a long run grows without being copied.
using EventLog = std::deque<Event>;

}  // namespace locklab
