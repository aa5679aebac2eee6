#include "workloads/tickets.hpp"

#include <set>

#include "base/language.hpp"
#include "workloads/shown/tickets.hpp"

namespace locklab::tickets {

namespace {

/// Tickets that remain, though buyers who have none were refused one for no reason of the sale's.
std::int64_t unsoldOf(const Settings& settings, const FactCounts& factCounts) {
  const std::int64_t askers = std::min(settings[buyerCount], settings.workers * settings.rounds);
  return std::max<std::int64_t>(0,
                                std::min({settings[ticketCount] - factCounts[taken].count,
                                          factCounts[conflict].count + factCounts[turnedAway].count,
                                          askers - factCounts[handed].ones}));
}

class TicketSale : public Workload {
 public:
  explicit TicketSale(const WorkloadVersion& which)
      : Workload(
            {.name = "tickets",
             .invariants = {"no-overselling", "one-ticket-a-buyer"},
             .parameters = {&ticketCount, &buyerCount, &opening},
             .facts = {&early, &again, &soldOut, &seen, &conflict, &taken, &handed, &turnedAway,
                       &remaining},
             .gauge = {translatable("Sold"), translatable("sold"), translatable("stock"), ">"}},
            which) {}

  int idCount(const Settings& settings) const override { return settings[buyerCount]; }

  bool dependsOnTime(const Settings& settings) const override { return settings[opening] > 0; }

  Reading read(const Settings& settings, const FactCounts& factCounts) const override {
    return {factCounts[taken].count, settings[ticketCount],
            factCounts[taken].count > settings[ticketCount]};
  }

  std::string remarkOn(const Settings& settings, const FactCounts& /*factCounts*/) const override {
    return translatedPlural("of {} ticket", "of {} tickets", settings[ticketCount]);
  }

  std::string account(const Settings& settings, const FactCounts& factCounts) const override {
    const std::int64_t unsold = unsoldOf(settings, factCounts);
    const std::string sold = grouped(factCounts[taken].count);
    const std::string tickets = translatedPlural("{} ticket", "{} tickets", settings[ticketCount]);
    const std::string buyers = translatedPlural("{} buyer", "{} buyers", factCounts[handed].ones);
    if (unsold == 0) return translated("Sold: {} of {}, to {}.", sold, tickets, buyers);
    return translated("Sold: {} of {}, to {}; {} unsold while buyers were turned away.", sold,
                      tickets, buyers, grouped(unsold));
  }

  std::vector<Measure> measure(const Settings& settings,
                               const FactCounts& factCounts) const override {
    return {
        {translatable("sold"), factCounts[taken].count},
        {translatable("oversold"),
         std::max<std::int64_t>(0, factCounts[taken].count - settings[ticketCount])},
        {translatable("unsold"), unsoldOf(settings, factCounts)},
        {translatable("turned-away"), factCounts[conflict].count + factCounts[turnedAway].count},
        {translatable("not-open"), factCounts[early].count},
        {translatable("already-bought"), factCounts[again].count},
        {translatable("sold-out"), factCounts[soldOut].count}};
  }

  Picture draw(const Settings& settings, const FactCounts& factCounts) const override {
    using Shade = Picture::Shade;
    const std::int64_t sold = factCounts[taken].count;
    const std::int64_t inAll = std::max<std::int64_t>(settings[ticketCount], sold);
    Picture::Row seats;
    std::set<int> holders;
    for (const FactCounts::Mark& sale : factCounts[taken].first) {
      const bool right = holders.insert(sale.id).second && sale.amount >= 0;
      seats.tiles.push_back(
          {std::to_string(sale.id), right ? Shade::filled : Shade::wrong, sale.worker});
    }
    const std::int64_t drawn = std::min<std::int64_t>(inAll, FactCounts::mostKept);
    seats.tiles.resize(drawn, {"", Shade::empty});
    return {translated("The tickets"),
            {seats},
            drawn < inAll ? translated("The first {} of {}.", grouped(drawn), grouped(inAll))
                          : translated("A tile is a ticket, filled once a buyer has it.")};
  }
};

}  // namespace

Task<> Seller::setUp() {
  co_await db("SET", stock, parameter(ticketCount));
  // A key lives through its deadline, and none can be given less than 1 ms.
  if (parameter(opening) > 0)
    co_await db("SET", closed, 1, "PX", std::max(1, parameter(opening) - 1));
}

Task<> Seller::audit() {
  const Reply left = co_await db("GET", stock);
  note(remaining, left);
}

bool Seller::mayBuy(const Reply& sale, const Reply& bought) {
  const std::int64_t left = sale.items.at(1).number();
  if (!sale.items.at(0).isNil()) {
    note(early);
  } else if (bought.ok()) {
    note(again);
  } else if (left < 1) {
    note(soldOut);
  } else {
    note(seen, left);
    return true;
  }
  return false;
}

void Seller::noteSale(const Reply& sale) {
  if (sale.isNil()) note(conflict);
  if (sale == "not open") note(early);
  if (sale == "bought") note(again);
  if (sale == "sold out") note(soldOut);
  if (sale.items.empty()) return;
  note(taken, sale.items.at(0));
  note(handed, sale.items.at(1));
}

Workloads workloads() {
  return workloadsOf<TicketSale>({
      {"tickets-check", translatable("a ticket sale: check the stock, then DECR"),
       makeProgram<CheckThenDecr>},
      {"tickets-watch",
       translatable("the same with an optimistic lock (WATCH and MULTI), and no retry"),
       makeProgram<WatchMulti>},
      {"tickets-lua", translatable("one atomic Lua script checks and sells"),
       makeProgram<OneScript>},
      {"tickets-lock", translatable("check, then DECR, under the lock"), makeProgram<UnderLock>,
       true},
  });
}

}  // namespace locklab::tickets
