#include <seccomp.h>

#include <csignal>
#include <nlohmann/json.hpp>

#include "base/files.hpp"
#include "support/processes.hpp"
#include "support/programs.hpp"

namespace locklab::test {
namespace {

TEST(ProgramCommands, CheckHasTwoWorkersAndPrintsEachCounterexampleOnce) {
  const Finished done = runCli({"check", "--program", testProgram("get-then-del")});
  EXPECT_EQ(done.status, 1) << done.err;
  EXPECT_THAT(done.out, HasSubstr("2 workers"));
  const std::size_t first = done.out.find("way to break no-mis-delete");
  EXPECT_LT(first, done.out.find("2 workers"));
  EXPECT_EQ(first, done.out.rfind("way to break no-mis-delete"));
}

TEST(ProgramCommands, StandBesideBuiltInLocks) {
  for (const auto& [command, list] : {std::pair("compare", "runs"), std::pair("matrix", "rows")}) {
    const Finished done =
        runCli({command, "--program", testProgram("plain"), "--program",
                testProgram("get-then-del"), "--locks", "ttl", "--wait-ms", "0", "--json"});
    EXPECT_EQ(nlohmann::json::parse(done.out).at(list).size(), 3) << done.err;
  }
}

TEST(ProgramCommands, ATraceReplaysOnlyWhenTheCommandIsGivenAgain) {
  const ScratchFolder folder;
  const std::string trace = folder.file("trace.json");
  ASSERT_EQ(runCli({"run", "--program", testProgram("renewing"), "--trace", trace}).status, 0);
  const Finished without = runCli({"replay", trace});
  EXPECT_EQ(without.status, 3);
  EXPECT_THAT(without.err, HasSubstr("--program"));
  EXPECT_THAT(runCli({"replay", trace, "--program", testProgram("renewing")}).out,
              HasSubstr("Every reply was the same"));
  EXPECT_EQ(runCli({"replay", trace, "--program", testProgram("plain")}).status, 3);
}

TEST(ProgramCommands, NoFileStartsAProgram) {
  const ScratchFolder folder;
  const std::string touch = "program = \"touch " + folder.file("started") + "\"\n";
  EXPECT_EQ(runCli({"run", folder.write("lesson.toml", touch)}).status, 2);
  EXPECT_EQ(runCli({"run", "--lock", folder.write("lock.toml", touch)}).status, 2);
  EXPECT_FALSE(std::filesystem::exists(folder.file("started")));
}

TEST(ProgramCommands, MisplacedOptionsAreRefused) {
  for (const Names& options : {Names{"--servers", "3"},
                               {"--program", "true", "--lock", "ttl"},
                               {"--program", "true", "--program", "false"},
                               {"--program", "true", "--servers", "6"}}) {
    Names arguments{"run"};
    arguments.insert(arguments.end(), options.begin(), options.end());
    EXPECT_EQ(runCli(arguments).status, 2) << joined(arguments, " ");
  }
}

/// Each process of it starts a child in a session of its own, which notes its id.
std::string withChild(const std::string& ids) {
  return "setsid sh -c 'echo $$ >>\"" + ids +
         "\"; while :; do sleep 1000; done' </dev/null & exec " + testProgram("plain");
}

TEST(ProgramCommands, NoChildOutlivesALabThatIsKilled) {
  for (const Names& mode :
       {Names{"check", "--workers", "8"}, {"run", "--live", "--work-ms", "60000"}}) {
    const ScratchFolder folder;
    const std::string ids = folder.write("ids", "");
    Names arguments = mode;
    arguments.insert(arguments.end(), {"--program", withChild(ids)});
    Program lab("locklab-cli", arguments);
    // The rehearsal has four processes, and Live one more for each worker.
    const std::int64_t expected = mode[0] == "run" ? 7 : 4;
    ASSERT_TRUE(
        eventually([&] { return std::ranges::count(readFile(ids, mebibyte), '\n') >= expected; }));
    kill(lab.pid(), SIGKILL);
    lab.finish();
    const std::string started = readFile(ids, mebibyte);
    for (const std::string_view id : split(trimmed(started), '\n')) {
      EXPECT_TRUE(eventually([&] {
        return !isRunning(static_cast<pid_t>(parseInteger(id).value_or(0)));
      })) << mode[0];
    }
  }
}

/// As in a container that forbids it. The filter is that of one thread, and of what it starts.
Finished runCliWithoutPtrace(const Names& arguments) {
  Finished done;
  std::jthread([&] {
    const std::unique_ptr<void, void (*)(void*)> filter(seccomp_init(SCMP_ACT_ALLOW),
                                                        seccomp_release);
    seccomp_rule_add_array(filter.get(), SCMP_ACT_ERRNO(EPERM), SCMP_SYS(ptrace), 0, nullptr);
    ASSERT_EQ(seccomp_load(filter.get()), 0);
    done = runCli(arguments);
  }).join();
  return done;
}

TEST(ProgramCommands, WithoutPtraceLiveIsOfferedAndWorks) {
  for (const char* command : {"run", "check"}) {
    const Finished done = runCliWithoutPtrace({command, "--program", testProgram("plain")});
    EXPECT_EQ(done.status, 3);
    EXPECT_THAT(done.out + done.err, testing::AllOf(HasSubstr("ptrace"), HasSubstr("--live")));
  }
  const Finished live =
      runCliWithoutPtrace({"run", "--live", "--program", testProgram("plain"), "--json",
                           "--work-ms", "1", "--lease-ms", "60000", "--wait-ms", "60000"});
  const auto verdicts = nlohmann::json::parse(live.out).at("invariants");
  EXPECT_EQ(verdicts.at("mutual-exclusion"), "holds") << live.err;
  EXPECT_EQ(verdicts.at("no-mis-delete"), "unknown");
}

}  // namespace
}  // namespace locklab::test
