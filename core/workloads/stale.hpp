#pragma once

#include "base/language.hpp"
#include "code/workload.hpp"

namespace locklab::stale {

inline constexpr Parameter secondDelay{"delay-ms",
                                       translatable("Delay, ms"),
                                       translatable("Time from the update to the second delete"),
                                       0,
                                       86'400'000,
                                       200};

// A row's value is its version, from 1. An amount of 0 is no entry.
inline constexpr Fact served{"entry-served",
                             translatable("answers with version {n} from the cache"), true};
inline constexpr Fact absent{"entry-absent", translatable("finds no entry in the cache")};
inline constexpr Fact fetched{"row-fetched", translatable("reads version {n} from the database")};
inline constexpr Fact filled{"entry-filled", translatable("puts version {n} in the cache"), true};
inline constexpr Fact updated{"row-updated", translatable("updates the database to version {n}"),
                              true};
inline constexpr Fact dropped{"entry-dropped", translatable("deletes the cache entry")};
inline constexpr Fact enqueued{"delete-queued",
                               translatable("queues a delete in the same transaction")};
inline constexpr Fact owed{"delete-owed", translatable("finds a delete in the queue")};
inline constexpr Fact dequeued{"delete-done", translatable("takes the delete off the queue")};
inline constexpr Fact entryIs{"entry-is"};
inline constexpr Fact rowIs{"row-is"};
/// The id is the database's version, and the amount the cache's.
inline constexpr Fact leftBehind{
    "entry-left",
    translatable("the cache ends with version {n}, and the database with version {id}")};
inline constexpr Fact stillQueued{"entry-queued", translatable("a delete is still in the queue")};

/// One row, and its entry in the cache. The entry has no TTL, so that nothing hides a mistake.
class RowUser : public Program {
 public:
  using Program::Program;

  Task<> setUp() override;
  Task<> audit() override;

 protected:
  /// Notes a delete of the entry, if the cache answered it.
  bool deleted(const Reply& reply);

  const Millis delay{parameter(secondDelay)};
  const std::string row = key("row");
  const std::string entry = key("cache");
  const std::string queue = key("queue");
};

Workloads workloads();

}  // namespace locklab::stale
