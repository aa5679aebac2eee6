#pragma once

#include <absl/container/flat_hash_set.h>

#include "oracle/oracle.hpp"

namespace locklab {

/// The search uses marked tokens, and a verdict is for the real ones. So each new kind of question
/// about a lock file is asked again with real tokens in their places.
class TokenCheck {
 public:
  TokenCheck(Oracle& oracle, int workers) : oracle_(&oracle), workers_(workers) {}

  /// Throws Reconsider if the lock treats tokens unalike, and LabError if it is not deterministic.
  void examine(const Question& question, const Answer& answer);

 private:
  std::vector<std::vector<int>> assignmentsFor(std::size_t parts, bool everyOne) const;
  bool answersAlike(const Question& question, const Answer& answer, const std::vector<int>& seats,
                    const std::vector<int>& assignment);

  Oracle* oracle_;
  int workers_;
  absl::flat_hash_set<const Answer*> seen_;
  absl::flat_hash_set<std::string> shapes_;
};

}  // namespace locklab
