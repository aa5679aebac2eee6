#pragma once

#include "base/language.hpp"
#include "code/workload.hpp"

namespace locklab::transaction {

inline constexpr Fact aborted{
    "multi-aborted", translatable("has its whole transaction discarded: nothing has run"), true};
/// The amount is the number of commands that failed beside one that ran.
inline constexpr Fact executed{
    "multi-executed", translatable("has its DECR run and its SADD fail: nothing is rolled back"),
    true};

/// Sells one ticket in a transaction that has a mistake in it.
class Seller : public Program {
 public:
  using Program::Program;

  Task<> setUp() override;
  Task<> cleanUp() override;

 protected:
  void noteOutcome(const Reply& exec);

  const std::string stock = key("stock");
  const std::string buyers = key("buyers");
  const std::string title = key("title");
};

Workloads workloads();

}  // namespace locklab::transaction
