#pragma once

#include <optional>
#include <vector>

#include "redis/connection.hpp"

namespace locklab {

/// A key that would outlive this counts as having no TTL: nobody waits that long, and an Instant
/// could not say when it ends.
constexpr Millis longestTtl = std::chrono::years(20);

/// A key as the server holds it.
struct KeyState {
  std::string name;
  std::string type;
  Names items;  ///< A string's value, a list's or set's members, or a hash's or zset's pairs.
  std::optional<Millis> ttl;

  std::string valueText() const { return printable(joined(items, " ")); }
  bool operator==(const KeyState&) const = default;
};

/// All keys of one server, in order of name.
using Keyspace = std::vector<KeyState>;

const KeyState* findKey(const Keyspace& keys, std::string_view name);

/// Reads one of the lab's own servers. Touching each key makes Redis expire those that are due.
Keyspace readKeyspace(Connection& admin);

/// The commands that bring these keys about on a server that has none of them.
void appendRestoration(const Keyspace& keys, std::vector<Command>& commands);

}  // namespace locklab
