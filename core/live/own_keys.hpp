#pragma once

#include <map>

#include "redis/connection.hpp"

namespace locklab {

/// The place of one run on someone's own server.
struct BorrowedPlace {
  Endpoint endpoint;  ///< In a Cluster, the node that has the run's slot.
  std::string keyPrefix;
};

/// In a Cluster the prefix always has a hash tag, so that one node has all of the run's keys.
/// Throws LabError.
BorrowedPlace findPlace(const Endpoint& given, bool wantsHashTag);

/// Removes a run's keys from someone's own server, by whichever command the user may send, and
/// wherever they have gone meanwhile.
class KeyRemover {
 public:
  explicit KeyRemover(Endpoint endpoint) : endpoint_(std::move(endpoint)) {}

  /// Returns those that are left, or may be. It tries for a while if the trouble may pass.
  Names remove(Names keys);
  /// Why the last of those could not be removed.
  const std::string& trouble() const { return trouble_; }

 private:
  Names removeOnce(const Names& keys);
  bool removeOne(const std::string& key);
  Reply ask(const Command& command);
  Connection& connectionTo(const Endpoint& endpoint);

  Endpoint endpoint_;
  std::map<std::string, Connection> connections_;
  std::string trouble_;
  bool mayPass_ = false;
};

}  // namespace locklab
