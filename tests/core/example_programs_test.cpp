#include <fmt/format.h>

#include "check/check.hpp"
#include "support/processes.hpp"
#include "support/programs.hpp"

// The programs of examples/programs, each with its real library. One whose runtime is missing is
// skipped, but never in CI.
namespace locklab::test {
namespace {

struct Example {
  const char* name;
  /// It fails where the runtime or the library is missing. What it builds goes into $OUT.
  const char* preparation;
  const char* command;
  bool renews = false;
  bool misDeletes = false;
};

constexpr auto hasRedisPy = "/usr/bin/python3 -c 'import redis'";
constexpr auto hasNodeLibraries = R"sh(node -e 'require("redlock"); require("redis-semaphore")')sh";

constexpr std::array examples{
    Example{"redis_py", hasRedisPy, "/usr/bin/python3 redis_py.py"},
    Example{"redis_py_extend", hasRedisPy, "/usr/bin/python3 redis_py.py extend", true},
    Example{"redlock", hasNodeLibraries, "node redlock.mjs"},
    Example{"redis_semaphore", hasNodeLibraries, "node redis_semaphore.mjs", true},
    Example{"symfony", "php -r 'require \"Symfony/Component/Lock/autoload.php\"; new Redis();'",
            "php symfony_lock.php"},
    Example{"go", "GO111MODULE=off GOPATH=/usr/share/gocode go build -o \"$OUT/redigo\" redigo.go",
            "\"$OUT/redigo\""},
    Example{"java", "javac -d \"$OUT\" GetThenDel.java", "java -cp \"$OUT\" GetThenDel", false,
            true},
};

std::string variable(const char* name) {
  const char* value = secure_getenv(name);
  return value != nullptr ? value : "";
}

class WithRuntime : public testing::Test {
 protected:
  std::string inExamples(const char* command) const {
    return fmt::format("OUT='{}'; cd '{}/examples/programs' && {}", built_.path().string(),
                       LOCKLAB_SOURCE_DIR, command);
  }
  void require(const char* preparation) const {
    const Finished prepared = Program("/bin/sh", {"-c", inExamples(preparation)}).finish();
    if (prepared.status == 0) return;
    ASSERT_EQ(variable("CI"), "") << preparation << " failed: " << prepared.err;
    GTEST_SKIP() << preparation << " failed; ./run runtimes installs what it needs";
  }

 private:
  ScratchFolder built_;
};

class ExampleProgram : public WithRuntime, public testing::WithParamInterface<Example> {
 protected:
  void SetUp() override { require(GetParam().preparation); }
};

TEST_P(ExampleProgram, GetsItsVerdicts) {
  Settings settings = settingsFor("none", 2);
  settings.wait = {};
  settings = withProgram(inExamples(GetParam().command), settings);
  CheckLabs labs(serverUnderTest());
  constexpr auto holds = Status::holds;
  constexpr auto violated = Status::violated;
  const CheckResult stalled = check(labs, settings, {1, 0});
  EXPECT_EQ(stalled.statuses, counterStatuses({violated, GetParam().misDeletes ? violated : holds,
                                               violated, holds, holds}))
      << joined(stalled.notes, "\n");
  const CheckResult lossy = check(labs, settings, {.stalls = 0, .crashes = 0, .lostReplies = 1});
  EXPECT_EQ(lossy.statuses.at(indexOf(InvariantId::mutualExclusion)), holds)
      << joined(lossy.notes, "\n");
  settings.work = settings.lease + Millis{50};
  EXPECT_EQ(check(labs, settings, {0, 0}).verdict(),
            GetParam().renews ? Verdict::holds : Verdict::violated);
}

TEST_P(ExampleProgram, RepeatsItselfOnBusyCores) {
  expectRepeats(inExamples(GetParam().command),
                static_cast<int>(parseInteger(variable("LOCKLAB_TEST_REPEATS")).value_or(2)));
}

INSTANTIATE_TEST_SUITE_P(Each, ExampleProgram, testing::ValuesIn(examples),
                         [](const auto& each) { return std::string(each.param.name); });

class PythonProgram : public WithRuntime {
 protected:
  void SetUp() override { require(hasRedisPy); }
};

TEST_F(PythonProgram, WithTheLogicOfTtlGetsItsVerdicts) {
  expectMatrixLike("ttl", inExamples("/usr/bin/python3 ../../tests/programs/tutorial.py ttl"));
}

TEST_F(PythonProgram, WithTheLogicOfLuaReleaseGetsItsVerdicts) {
  expectMatrixLike("lua-release",
                   inExamples("/usr/bin/python3 ../../tests/programs/tutorial.py lua-release"));
}

}  // namespace
}  // namespace locklab::test
