#pragma once

#include "base/language.hpp"
#include "code/workload.hpp"

namespace locklab::tickets {

inline constexpr Parameter ticketCount{
    "stock", translatable("Stock"), translatable("Tickets on sale"), 0, 1'000'000, 2};
inline constexpr Parameter buyerCount{
    "buyers",
    translatable("Buyers"),
    translatable("Different buyers that the requests are dealt out to"),
    1,
    1'000'000,
    3};
inline constexpr Parameter opening{
    "opens-ms", translatable("Opens at, ms"), translatable("When the sale opens"), 0, 86'400'000,
    0};

inline constexpr Fact early{"sale-not-open",
                            translatable("tells buyer {id} that the sale is not yet open"), true};
inline constexpr Fact again{
    "already-bought", translatable("tells buyer {id} that they have already bought one"), true};
inline constexpr Fact soldOut{"sold-out", translatable("tells buyer {id} that it is sold out"),
                              true};
inline constexpr Fact seen{"stock-seen",
                           translatable("sees a stock of {n}, and no ticket for buyer {id}")};
inline constexpr Fact conflict{
    "exec-aborted", translatable("has its EXEC aborted, and turns buyer {id} away"), true};
inline constexpr Fact taken{"stock-taken", translatable("lowers the stock to {n}")};
/// The amount is SADD's reply: 0 if the buyer was in the set already.
inline constexpr Fact handed{"ticket-handed", translatable("hands buyer {id} a ticket"), true};
inline constexpr Fact turnedAway{"buyer-turned-away", translatable("turns buyer {id} away")};
inline constexpr Fact remaining{"stock-left", translatable("the stock ends at {n}")};

/// The sale's keys, and what its replies mean.
class Seller : public Program {
 public:
  using Program::Program;

  Task<> setUp() override;
  Task<> audit() override;

 protected:
  /// Notes why the buyer is refused, or else the stock. `sale` answers MGET of `closed` and
  /// `stock`.
  bool mayBuy(const Reply& sale, const Reply& bought);
  /// Notes the replies to DECR and SADD, or the reason that stands in their place.
  void noteSale(const Reply& sale);

  const std::string closed = key("closed");
  const std::string stock = key("stock");
  const std::string buyers = key("buyers");
};

Workloads workloads();

}  // namespace locklab::tickets
