#include <fmt/format.h>

#include <thread>

#include "export/handout.hpp"
#include "formats/trace_file.hpp"
#include "lab/group.hpp"
#include "lab/replication.hpp"
#include "live/live_run.hpp"
#include "support/lab_helpers.hpp"

namespace locklab::test {
namespace {

Names keysOn(Connection connection) {
  Names names;
  for (const Reply& key : connection.require(Command("KEYS", "*")).items) names.push_back(key.text);
  return names;
}

class UsersServer : public testing::Test {
 protected:
  static locklab::Run runOn(const Endpoint& endpoint, const std::string& toml) {
    return runLive(
        scenarioFromText("retry-ms = 2\nwait-ms = 60000\nlease-ms = 600000\n" + toml).settings,
        {serverUnderTest(), endpoint});
  }

  /// A long run, to which `trouble` is done once it has written its counter.
  locklab::Run runUntil(const std::function<void()>& trouble) {
    const Endpoint endpoint = server.adminEndpoint();
    const std::jthread troubler([&] {
      EXPECT_TRUE(eventually([&] {
        return joined(keysOn(Connection(endpoint)), " ").find("counter") != std::string::npos;
      }));
      trouble();
    });
    return runOn(endpoint, "rounds = 100000\nwork-ms = 1");
  }

  Endpoint userWith(const std::string& rights) {
    server.admin().require(Command::fromWords(
        splitCommandLine("ACL SETUSER guest on >secret ~locklab:* +@all " + rights)));
    return parseRedisUrl("redis://guest:secret@" + server.adminEndpoint().address());
  }

  void expectEachLeftKeyNamedIn(const locklab::Run& run) {
    const Names left = keysOn(Connection(server.adminEndpoint()));
    EXPECT_THAT(left, Not(testing::IsEmpty()));
    for (const std::string& key : left) EXPECT_THAT(joined(run.notes(), " "), HasSubstr(key));
  }

  std::string password = randomHex(16);
  Server server{serverUnderTest(), nullptr, replicatingPlan(password)};
};

TEST_F(UsersServer, AUserWhoMayNotDelHasItsKeysRemovedAnotherWay) {
  for (const char* rights : {"-del", "-del -unlink", "-@keyspace +exists +pttl"}) {
    const locklab::Run run = runOn(userWith(rights), "work-ms = 0");
    EXPECT_THAT(run.caveats.failure, HasSubstr("Redis refused"));
    EXPECT_EQ(keysOn(Connection(server.adminEndpoint())), Names{}) << rights;
  }
}

TEST_F(UsersServer, KeysThatNoCommandMayRemoveAreNamed) {
  const locklab::Run run =
      runOn(userWith("-@write +setnx"), "lock = 'setnx'\nworkers = 1\nwork-ms = 0");
  EXPECT_THAT(joined(run.notes(), " "), HasSubstr("this user may not delete keys"));
  expectEachLeftKeyNamedIn(run);
}

TEST_F(UsersServer, KeysOnAServerThatStaysReadOnlyAreNamed) {
  const ReservedPort nobody;
  expectEachLeftKeyNamedIn(runUntil(
      [&] { server.admin().require(Command("REPLICAOF", "127.0.0.1", nobody.number())); }));
}

TEST_F(UsersServer, KeysAreRemovedFromThePrimaryThatTookOver) {
  Server heir(serverUnderTest(), nullptr, replicatingPlan(password));
  link(server, heir);
  const locklab::Run run = runUntil([&] { server.admin().require(Command("FAILOVER")); });
  EXPECT_NE(run.caveats.failure, "");
  EXPECT_EQ(keysOn(Connection(heir.adminEndpoint())), Names{}) << joined(run.notes(), " ");
}

TEST_F(UsersServer, OneThatDiesLeavesNoAddressInATraceOrAHandout) {
  const std::string port = ":" + std::to_string(server.port());
  const auto run = std::make_shared<const locklab::Run>(runUntil([&] { server.stop(); }));
  EXPECT_THAT(joined(run->notes(), " "),
              testing::AllOf(HasSubstr("lost the connection"), HasSubstr(":counter")));
  EXPECT_THAT(traceText(*run) + runHandout(run, {}),
              testing::AllOf(Not(HasSubstr("127.0.0.1")), Not(HasSubstr("1" + port))));
}

TEST_F(UsersServer, GetsAHashTagWhenAskedFor) {
  const locklab::Run run = runOn(server.adminEndpoint(), "hash-tag = 'yes'\nwork-ms = 0");
  EXPECT_THAT(traceText(run), testing::ContainsRegex("locklab:\\{[0-9a-f]+\\}:lock"));
}

TEST_F(UsersServer, MayBeAnyNodeOfACluster) {
  const std::unique_ptr<Group> cluster = startCluster(serverUnderTest());
  for (std::size_t node = 0; node < groupSize; ++node) {
    const locklab::Run run =
        runOn((*cluster)[node].adminEndpoint(), "lock = 'fencing'\nrounds = 3\nwork-ms = 0");
    EXPECT_EQ(run.notes(), Names{});
    EXPECT_EQ(run.verdict(), Verdict::holds);
    EXPECT_EQ(counterOf(run).value, 9);
  }
  for (std::size_t node = 0; node < groupSize / 2; ++node)
    EXPECT_EQ(keysOn(cluster->connect(node)), Names{});
}

}  // namespace
}  // namespace locklab::test
