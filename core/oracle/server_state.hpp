#pragma once

#include "oracle/naming.hpp"

namespace locklab {

/// What a worker's connection has begun with WATCH or MULTI.
struct Transaction {
  WorkerId worker = WorkerId::nobody;
  std::vector<Command> commands;
  bool dirty = false;  ///< A watched key has changed, so EXEC will abort.

  bool inMulti() const;
  bool operator==(const Transaction&) const = default;
};

/// What a worker's subscriber connection has asked for.
struct Subscription {
  WorkerId worker = WorkerId::nobody;
  Command command;
  bool operator==(const Subscription&) const = default;
};

/// All that one server's next reply depends on, but for the time. TTLs are the time that remains.
struct ServerState {
  Keyspace keys;
  std::vector<Transaction> transactions;
  Names scripts;                            ///< Those in its cache, for a lock that relies on that.
  std::vector<Subscription> subscriptions;  ///< In order of worker and command.

  bool queuesFor(WorkerId worker) const;
  /// Follows a worker's connection through a command.
  void track(WorkerId worker, const Command& command, const Reply& reply);
  void dropTransactionOf(WorkerId worker);
  void dropSubscriptionsOf(WorkerId worker);
  void rename(const Renaming& renaming);
  /// Passes every name, value and command through `rewritten`.
  void rewrite(const std::function<std::string(std::string_view)>& rewritten);
  /// Equal states, and only they, give equal text. Workers appear as marked tokens.
  void appendFingerprint(std::string& text) const;
  bool operator==(const ServerState&) const = default;
};

Command rewrittenBy(const std::function<std::string(std::string_view)>& rewritten,
                    const Command& command);
void appendFingerprint(std::string& text, const Keyspace& keys);
void appendCounted(std::string& text, std::string_view piece);

}  // namespace locklab
