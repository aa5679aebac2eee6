#pragma once

#include <functional>

#include "code/worker.hpp"
#include "engine/redis_errors.hpp"

// Short runs of lock and workload code that the lab makes for itself, with no rival about.
namespace locklab {

struct SoloContext {
  const Settings& settings;
  WorkerIdentity identity;
  std::function<Reply(const Exchange&)> ask;
  Millis unixTime{};
  ServerTrouble trouble;
};

/// Puts the workload's data in place, and returns what it noted.
std::vector<Event> setUp(const SoloContext& context);

/// What the data really is at the end. The last event is `ended`.
std::vector<Event> audit(const SoloContext& context);

/// Whether a fresh worker acquires that lock with no time passing. It has a few tries, as a lock
/// may use its first one to clear a dead holder away. Throws RefusedCommand.
bool acquiresAlone(const SoloContext& context, std::string_view lockName);

/// How many commands an undisturbed round has in each phase, which is how "its last release
/// command" is known before it is sent.
class RoundShape {
 public:
  explicit RoundShape(const SoloContext& context);

  /// The same point with a number in place of "last".
  Point resolved(Point point) const;

 private:
  std::array<int, phaseCount> commands_{};
};

}  // namespace locklab
