#include <fmt/format.h>

#include <set>
#include "lab/group.hpp"

#include "base/language.hpp"
#include "lab/replication.hpp"

namespace locklab {

namespace {

class SentinelGroup : public Group {
 public:
  explicit SentinelGroup(const ServerProgram& program) {
    dataNodeCount_ = firstSentinel;
    startNodes(program, std::vector(firstSentinel, replicatingPlan(password_)));
    for (std::size_t replica = 1; replica < firstSentinel; ++replica)
      link(server(0), server(replica));
    const ServerPlan sentinel{
        fmt::format("sentinel monitor lab 127.0.0.1 {} 2\nsentinel auth-pass lab {}\n"
                    "sentinel down-after-milliseconds lab {}\nsentinel failover-timeout lab {}\n",
                    server(0).port(), password_, deadAfter.count(), 2 * deadAfter.count()),
        password_, true, false, true};
    startNodes(program, std::vector(groupSize - firstSentinel, sentinel));
    for (std::size_t node = firstSentinel; node < groupSize; ++node) {
      awaitServers(translatable("the Sentinels to find each other"), [&] {
        const auto count = [&](const char* whom) {
          return server(node).admin().require(Command("SENTINEL", whom, "lab")).items.size();
        };
        return count("REPLICAS") == firstSentinel - 1 &&
               count("SENTINELS") == groupSize - firstSentinel - 1;
      });
    }
  }

 private:
  std::optional<std::size_t> primaryKnownTo(Connection& sentinel) const {
    return nodeAtPort(sentinel.require(whereIsThePrimary()).items.at(1).number());
  }

  // During a failover the Sentinels disagree.
  std::optional<std::size_t> findPrimaryOf(const std::string& /*key*/) const override {
    std::set<std::optional<std::size_t>> opinions;
    for (std::size_t node = firstSentinel; node < groupSize; ++node) {
      Connection sentinel = connect(node);
      opinions.insert(primaryKnownTo(sentinel));
    }
    const auto primary = opinions.size() == 1 ? *opinions.begin() : std::nullopt;
    return primary && (*this)[*primary].isUp() ? primary : std::nullopt;
  }

  Names detailsOf(Connection& node, bool holdsData, const Names& /*keys*/) const override {
    return holdsData ? Names{} : Names{"points to " + nameOf(primaryKnownTo(node).value_or(0))};
  }
};

}  // namespace

std::unique_ptr<Group> startSentinelGroup(const ServerProgram& program) {
  return std::make_unique<SentinelGroup>(program);
}

}  // namespace locklab
