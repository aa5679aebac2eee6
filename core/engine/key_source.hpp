#pragma once

#include <functional>

#include "model/conditions.hpp"
#include "redis/keyspace.hpp"

namespace locklab {

/// A key's change, and where.
struct ServerEdit {
  ServerId server = ServerId::lock;
  KeyEdit edit;
  bool expired = false;  ///< Where a fault has removed it: its time was up in any case.
};
using ServerEdits = std::vector<ServerEdit>;

inline void appendEdits(ServerEdits& edits, ServerId server, const Keyspace& before,
                        const Keyspace& after) {
  for (KeyEdit& edit : editsBetween(before, after)) edits.push_back({server, std::move(edit)});
}

/// What the servers of a run hold now.
class KeySource {
 public:
  KeySource() = default;
  KeySource(const KeySource&) = delete;
  KeySource& operator=(const KeySource&) = delete;
  virtual ~KeySource() = default;

  using NameFilter = std::function<bool(std::string_view)>;

  virtual const Conditions& conditions() const = 0;
  /// Those whose names begin with `start` and pass the filter.
  virtual Keyspace keysOn(ServerId server, std::string_view start,
                          const NameFilter& wanted) const = 0;
  /// A worker's, and a server's. Both count from the lab's epoch.
  virtual Millis clock() const = 0;
  virtual Millis clockOf(ServerId server) const { return clock() + conditions()[server].skew; }
  /// Is told before a verdict is made to depend on just how long a key has left.
  virtual void needExactTtls() const {}
};

inline Keyspace keysAmong(const Keyspace& keys, std::string_view start,
                          const KeySource::NameFilter& wanted) {
  Keyspace found;
  for (auto key = std::ranges::lower_bound(keys, start, std::less(), &KeyState::name);
       key != keys.end() && key->name.starts_with(start); ++key) {
    if (wanted(key->name)) found.push_back(*key);
  }
  return found;
}

}  // namespace locklab
