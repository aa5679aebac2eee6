#include "workloads/transaction.hpp"

#include "base/language.hpp"
#include "workloads/shown/transaction.hpp"

namespace locklab::transaction {

namespace {

std::int64_t stockOf(const Settings& settings) {
  return std::int64_t{settings.workers} * settings.rounds;
}

std::unique_ptr<Program> sellerFor(Worker& me) {
  return me.identity().role == 0 ? makeProgram<MissingArgument>(me) : makeProgram<WrongKey>(me);
}

class FaultyTransactions : public Workload {
 public:
  explicit FaultyTransactions(const WorkloadVersion& which)
      : Workload({.name = "transaction",
                  .invariants = {"all-or-nothing"},
                  .facts = {&aborted, &executed},
                  .gauge = {translatable("Taken"), translatable("taken from the stock"),
                            translatable("handed to buyers"), "≠"}},
                 which) {}

  int idCount(const Settings& /*settings*/) const override { return 2; }

  Reading read(const Settings& /*settings*/, const FactCounts& factCounts) const override {
    const FactCounts::Line& run = factCounts[executed];
    return {run.count, run.count - run.ones, run.ones > 0};
  }

  std::string remarkOn(const Settings& settings, const FactCounts& factCounts) const override {
    return translated("and {} handed out", grouped(read(settings, factCounts).bound));
  }

  std::string account(const Settings& /*settings*/, const FactCounts& factCounts) const override {
    return translated("Transactions discarded whole: {}. Left half done: {}.",
                      grouped(factCounts[aborted].count), grouped(factCounts[executed].ones));
  }

  std::vector<Measure> measure(const Settings& /*settings*/,
                               const FactCounts& factCounts) const override {
    return {{translatable("discarded"), factCounts[aborted].count},
            {translatable("half-done"), factCounts[executed].ones}};
  }

  Picture draw(const Settings& settings, const FactCounts& factCounts) const override {
    Picture::Row seats;
    for (const FactCounts::Mark& sale : factCounts[executed].first) {
      seats.tiles.push_back(
          {"?", sale.amount > 0 ? Picture::Shade::wrong : Picture::Shade::filled, sale.worker});
    }
    seats.tiles.resize(std::min<std::int64_t>(stockOf(settings), FactCounts::mostKept),
                       {"", Picture::Shade::empty});
    return {
        translated("The tickets"),
        {seats},
        translated("A tile is a ticket. One with a ? has left the stock, and no buyer has it.")};
  }
};

}  // namespace

Task<> Seller::setUp() {
  co_await db("SET", stock, stockOf(me.settings()));
  co_await db("SET", title, "Concert");
}

Task<> Seller::cleanUp() {
  co_await tryDb("DISCARD");
}

void Seller::noteOutcome(const Reply& exec) {
  note(exec.isError() ? aborted : executed, std::ranges::count_if(exec.items, &Reply::isError));
}

Workloads workloads() {
  return workloadsOf<FaultyTransactions>(
      {{"transaction",
        translatable("MULTI with an error while queuing (A, C, …) or running (B, D, …)"),
        sellerFor}});
}

}  // namespace locklab::transaction
