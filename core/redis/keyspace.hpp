#pragma once

#include <functional>
#include <optional>
#include <stdexcept>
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
  /// While Check works out a move, which of its timers counts `ttl` down; 0 for a new one.
  std::uint8_t timer = 0;

  std::string valueText() const { return printable(joined(items, " ")); }
  bool operator==(const KeyState&) const = default;
};

/// All keys of one server, in order of name.
using Keyspace = std::vector<KeyState>;

const KeyState* findKey(const Keyspace& keys, std::string_view name);

/// The parts of a key that different workers may have written, each with its value: a hash's
/// fields, or the members of a list or a set. A string is one member, with an empty name.
using Members = std::vector<std::pair<std::string, std::string>>;
Members membersOf(const KeyState& key);
/// Keeps the members for which `keep(key's name, member)` is true, as that leaves them. A key with
/// no members does not exist.
void keepMembers(Keyspace& keys,
                 const std::function<bool(const std::string&, Members::value_type&)>& keep);

bool hasTtl(const Keyspace& keys);

/// A key that has come, changed or gone.
struct KeyEdit {
  std::optional<KeyState> before;
  std::optional<KeyState> after;

  const std::string& name() const {
    if (after) return after->name;
    if (before) return before->name;
    throw std::logic_error("an edit of no key");
  }
};
std::vector<KeyEdit> editsBetween(const Keyspace& before, const Keyspace& after);

/// About how much memory they take here.
std::size_t bytesOf(const Keyspace& keys);

/// `readKeyspace` in two halves, for a pipeline.
Command keyspaceQuery();
Keyspace keyspaceFrom(Reply reply);

/// Reads one of the lab's own servers. Touching each key makes Redis expire those that are due.
Keyspace readKeyspace(Connection& admin);
/// The same for those of these that exist.
Keyspace readKeys(Connection& admin, const Names& names);

/// The commands that bring these keys about on a server that has none of them, each to live
/// `longer` than its TTL.
void appendRestoration(const Keyspace& keys, Millis longer, std::vector<Command>& commands);

}  // namespace locklab
