#include <csignal>
#include <fstream>

#include "support/lab_helpers.hpp"
#include "support/processes.hpp"

namespace locklab::test {
namespace {

constexpr auto cli = LOCKLAB_BIN_DIR "/locklab-cli";

Finished runWith(Names environmentAndCommand) {
  return Program("/usr/bin/env", std::move(environmentAndCommand)).finish();
}

TEST(Passwords, AreInNoMessageWhereverAUrlIsPut) {
  for (const std::string url :
       {"redis://me:hunter2@localhost:1/0", "redis://:a hunter2/@localhost:1",
        "me:hunter2@localhost:1", "redis://localhost:1?password=hunter2"}) {
    for (const Names& arguments : std::vector<Names>{{"check", "--redis", url},
                                                     {"check", "--redis=" + url},
                                                     {"check", "--redis-server", url},
                                                     {"run", url},
                                                     {url},
                                                     {"run", "--lock", url},
                                                     {"run", "--workers", url},
                                                     {"replay", url},
                                                     {"run", "--fault", url},
                                                     {"run", "--redis", url},
                                                     {"run", "-ahunter2"},
                                                     {"run", "--rediss=" + url}}) {
      const Finished result = runCli(arguments);
      EXPECT_GE(result.status, 2);
      EXPECT_THAT(result.out + result.err, Not(HasSubstr("hunter2"))) << joined(arguments, " ");
    }
  }
  EXPECT_THAT(runCli({"check", "--redis", "redis://localhost"}).err,
              HasSubstr("only run and compare take"));
}

TEST(Passwords, ComeFromRediscliAuth) {
  const Server server(serverUnderTest(), nullptr);
  const Endpoint& endpoint = server.adminEndpoint();
  const std::string url = "redis://" + endpoint.address();
  EXPECT_EQ(runWith({"REDISCLI_AUTH=" + endpoint.password, cli, "run", "--redis", url, "--lease-ms",
                     "60000"})
                .status,
            0);
  EXPECT_THAT(runCli({"run", "--redis", url}).err, HasSubstr("REDISCLI_AUTH"));
}

TEST(Passwords, DoNotStayInTheCommandLineAndASignalRemovesTheKeys) {
  Server server(serverUnderTest(), nullptr);
  const Endpoint& endpoint = server.adminEndpoint();
  Program lab("locklab-cli",
              {"run", "--redis", "redis://:" + endpoint.password + "@" + endpoint.address(),
               "--rounds", "100000"});
  const auto keyCount = [&] { return server.admin().require(Command("DBSIZE")).number(); };
  ASSERT_TRUE(eventually([&] { return keyCount() > 0; }));
  std::ifstream file("/proc/" + std::to_string(lab.pid()) + "/cmdline");
  const std::string shown(std::istreambuf_iterator<char>(file), {});
  EXPECT_THAT(shown, testing::AllOf(HasSubstr("--redis"), Not(HasSubstr(endpoint.password))));
  kill(lab.pid(), SIGTERM);
  EXPECT_EQ(lab.finish().status, 3);
  EXPECT_EQ(keyCount(), 0);
}

TEST(Environment, AnEmptyTmpdirIsNone) {
  EXPECT_EQ(runWith({"TMPDIR=", cli, "run"}).status, 0);
}

TEST(Environment, ValkeyIsFoundWhereThereIsNoRedis) {
  const ScratchFolder folder;
  const Finished where =
      Program("/bin/sh", {"-c", "command -v " + serverUnderTest().path}).finish();
  std::filesystem::create_symlink(std::string(trimmed(where.out)), folder.file("valkey-server"));
  EXPECT_EQ(runWith({"PATH=" + folder.path().string(), cli, "check", "--stalls", "0"}).status, 0);
}

TEST(Environment, ACheckStopsAtItsMemoryLimit) {
  const Finished result = runCli({"check", "--workload", "cache-warm", "--keys", "9000", "--cached",
                                  "0", "--memory-limit-mb", "100"});
  EXPECT_THAT(result.out, HasSubstr("unknown"));
  EXPECT_THAT(result.out, HasSubstr("memory limit of 100 MiB"));
#ifndef __SANITIZE_ADDRESS__
  EXPECT_LT(result.peakBytes, 110 << 20);
#endif
}

/// What `./run build` says where apt offers these versions, and none of the packages is installed.
Finished setUpWith(const std::string& policy) {
  const ScratchFolder tools;
  for (const auto& [name, text] :
       {std::pair<const char*, std::string>{"dpkg-query", "exit 1"},
        {"apt-get", "echo apt-get was run >&2; exit 100"},
        {"apt-cache", "case $2 in " + policy + " *) echo '  Candidate: 99-1';; esac"}}) {
    std::filesystem::permissions(tools.write(name, "#!/bin/sh\n" + text + "\n"),
                                 std::filesystem::perms::owner_all);
  }
  return runWith({"-u", "CONDA_PREFIX", "PATH=" + tools.path().string() + ":/usr/bin:/bin",
                  std::string(LOCKLAB_SOURCE_DIR) + "/run", "build"});
}

TEST(Environment, ASystemThatIsTooOldIsToldSoBeforeAptRuns) {
  if (!std::filesystem::exists("/etc/debian_version"))
    GTEST_SKIP() << "./run uses apt only on Debian and Ubuntu";
  const Finished result = setUpWith(
      "qt6-base-dev) echo '  Candidate: 6.2.4+dfsg-2ubuntu1';; redis-server) echo '  Candidate: "
      "5:6.0.16-1ubuntu1';; qt6-svg-dev) ;;");
  EXPECT_EQ(result.status, 3);
  EXPECT_THAT(
      result.err,
      testing::AllOf(HasSubstr("qt6-base-dev is 6.2.4, and 6.4 or later is needed"),
                     HasSubstr("redis-server is 6.0.16"), HasSubstr("qt6-svg-dev is not offered"),
                     HasSubstr("environment.yml"), Not(HasSubstr("apt-get was run"))));
}

}  // namespace
}  // namespace locklab::test
